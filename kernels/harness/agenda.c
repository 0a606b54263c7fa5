#include "kernels/harness/agenda.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/harness/source.h"

/* Larger programs save little more, and keep the device waiting for their build. */
enum { MAX_BUNDLE_UNITS = 32 };
#define NO_OPTIMISER "-cl-opt-disable"

static char *explain_lack(uint32_t lacking) {
    char *reason = xasprintf("the device lacks %s", device_feature_name(lacking & -lacking));
    for (char *joint = reason; (joint = strchr(joint, '_'));)
        *joint = ' ';
    return reason;
}

static char *build_options(const Agenda *agenda, const Job *job) {
    uint64_t version = agenda->device->limits.c_version;
    const char *standard = !job->check->newest_language || version < 200 ? ""
                           : version < 300                               ? "-cl-std=CL2.0"
                                                                         : "-cl-std=CL3.0";
    const char *own = job->variant->options ? job->variant->options : "";
    const char *parts[] = {standard, own,
                           agenda->request->unoptimised && !strstr(own, NO_OPTIMISER) ? NO_OPTIMISER : ""};
    Text options = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (*parts[i])
            text_printf(&options, "%s%s", options.length ? " " : "", parts[i]);
    return text_take(&options);
}

/* Each family has a program, so that one can run while the next is built. */
static char *bundle_name(const Agenda *agenda, const Job *job, const char *text, const char *options) {
    const char *check = job->check->name;
    if (agenda->request->isolate || job->built_apart)
        return xasprintf("%s %" PRIx64 " %s", check, hash_text(0, text), options);
    return xasprintf("%.*s %d %d %s", (int)strcspn(check, "."), check, job->variant->in_slice,
                     job->check->build_may_fail, options);
}

static Unit *find_unit(const Bundle *bundle, const char *text) {
    for (size_t i = 0; i < bundle->unit_count; i++)
        if (text_equal(bundle->units[i]->text, text))
            return bundle->units[i];
    return NULL;
}

/* Takes over `text`. */
static void place_unit(Agenda *agenda, Job *job, char *text, const char *options) {
    char *name = bundle_name(agenda, job, text, options);
    for (size_t i = 0; !job->unit && i < agenda->bundle_count; i++) {
        Bundle *bundle = agenda->bundles[i];
        if (!text_equal(bundle->name, name))
            continue;
        job->unit = find_unit(bundle, text);
        if (job->unit || bundle->unit_count < MAX_BUNDLE_UNITS)
            job->bundle = bundle;
    }
    if (!job->bundle) {
        job->bundle = *APPEND(agenda->bundles, agenda->bundle_count) = xmalloc(sizeof(Bundle));
        *job->bundle = (Bundle){.name = xstrdup(name), .only_check = job->check};
    }
    if (job->bundle->only_check != job->check)
        job->bundle->only_check = NULL;
    if (job->unit)
        free(text);
    else
        job->unit = *APPEND(job->bundle->units, job->bundle->unit_count) = unit_new(text, options);
    free(name);
}

static bool is_singled_out(const Request *request, const Job *job) {
    return job->check == request->only_check &&
           (!request->only_variant || text_equal(job->variant->name, request->only_variant));
}

static const char *reason_to_avoid(const Request *request, Job *job) {
    for (size_t i = 0; i < request->avoidance_count; i++) {
        const Avoidance *avoidance = &request->avoidances[i];
        if (!text_equal(avoidance->check, job->check->name) ||
            fnmatch(avoidance->variants, job->variant->name, FNM_CASEFOLD) != 0)
            continue;
        if (!avoidance->unless_singled_out || !is_singled_out(request, job))
            return avoidance->reason;
        job->built_apart = true;
    }
    return NULL;
}

static void variant_free(Variant *variant) {
    free(variant->preamble.bytes);
    free(variant->owned);
    free(variant);
}

static void add_job(Agenda *agenda, const Check *check, Variant *variant) {
    Job *job = APPEND(agenda->jobs, agenda->job_count);
    *job = (Job){.check = check, .variant = variant};
    char *text = source_unit(variant->preamble.bytes, check->source);
    uint32_t needs = check->needs | variant->needs | (strstr(text, "long") ? FEATURE_INT64 : 0);
    uint32_t lacking = needs & ~agenda->device->limits.features;
    job->skip_reason = xstrdup(check->unsupported ? check->unsupported(agenda->device) : NULL);
    if (!job->skip_reason && lacking)
        job->skip_reason = explain_lack(lacking);
    if (!job->skip_reason)
        job->skip_reason = xstrdup(reason_to_avoid(agenda->request, job));
    if (job->skip_reason) {
        free(text);
        return;
    }
    char *options = build_options(agenda, job);
    place_unit(agenda, job, text, options);
    free(options);
}

static void job_clear(Job *job) {
    case_free(job->made);
    free(job->skip_reason);
    variant_free(job->variant);
}

static void bundle_free(Bundle *bundle) {
    for (size_t i = 0; i < bundle->unit_count; i++)
        unit_free(bundle->units[i]);
    free(bundle->units);
    free(bundle->name);
    free(bundle);
}

static void add_absent_variant(Agenda *agenda) {
    Variant *variant = xcalloc(1, sizeof *variant);
    text_copy_line(variant->name, sizeof variant->name, agenda->request->only_variant);
    *APPEND(agenda->jobs, agenda->job_count) =
        (Job){.check = agenda->request->only_check,
              .variant = variant,
              .skip_reason = xstrdup("the check has no such variant for this device, profile and seed")};
}

static void keep_singled_out_jobs(Agenda *agenda) {
    size_t found = 0, kept = 0;
    for (Job *job = agenda->jobs; job < agenda->jobs + agenda->job_count; job++)
        if (is_singled_out(agenda->request, job) && found++ >= agenda->request->first_variant)
            agenda->jobs[kept++] = *job;
        else
            job_clear(job);
    agenda->job_count = kept;
    if (!found)
        add_absent_variant(agenda);
}

static void keep_needed_bundles(Agenda *agenda) {
    size_t kept = 0;
    for (size_t i = 0; i < agenda->bundle_count; i++) {
        bool needed = false;
        for (size_t job = 0; job < agenda->job_count; job++)
            needed |= agenda->jobs[job].bundle == agenda->bundles[i];
        if (needed)
            agenda->bundles[kept++] = agenda->bundles[i];
        else
            bundle_free(agenda->bundles[i]);
    }
    agenda->bundle_count = kept;
}

void agenda_open(Agenda *agenda, const Request *request, const Device *device) {
    *agenda = (Agenda){.request = request, .device = device};
    for (size_t i = 0; i < request->check_count; i++) {
        const Check *check = request->checks[i];
        Plan plan = {
            .device = device, .profile = request->profile, .slice = (unsigned)(request->seed % SLICE_COUNT)};
        if (check->plan)
            check->plan(&plan);
        if (!plan.variant_count)
            plan_variant(&plan, "%s", "");
        for (size_t v = 0; v < plan.variant_count; v++)
            if (i == 0 && !request->only_check && v < request->first_variant)
                variant_free(plan.variants[v]);
            else
                add_job(agenda, check, plan.variants[v]);
        free(plan.variants);
    }
    if (request->only_check) {
        keep_singled_out_jobs(agenda);
        keep_needed_bundles(agenda);
    }
}

void agenda_close(Agenda *agenda) {
    for (size_t i = 0; i < agenda->job_count; i++)
        job_clear(&agenda->jobs[i]);
    for (size_t i = 0; i < agenda->bundle_count; i++)
        bundle_free(agenda->bundles[i]);
    free(agenda->bundles);
    free(agenda->jobs);
}

void agenda_make(const Agenda *agenda, Job *job, const Maker *probing) {
    /* The inputs depend on no other check, so they are the same when this one is run alone. */
    Random start = {hash_number(
        hash_text(hash_text(agenda->request->seed, job->check->name), job->variant->name), job->round)};
    Maker maker = {.device = agenda->device,
                   .profile = agenda->request->profile,
                   .variant = job->variant,
                   .random = start,
                   .group_limit = job->unit->group_limit,
                   .probe = probing ? probing->probe : NULL,
                   .remember = probing && probing->remember ? probing->remember : maker_forget,
                   .harness = probing ? probing->harness : NULL};
    job->made = case_new(job->unit->standalone, job->unit->options);
    job->check->make(job->made, &maker);
    job->made->seeded = maker.random.state != start.state;
    job->digest = case_digest(job->made);
}
