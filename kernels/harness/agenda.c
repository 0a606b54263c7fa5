#include "kernels/harness/agenda.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/harness/source.h"

/* A check's inputs depend on its own name only, so they are the same when it is run alone. */
static Random stream_for(uint64_t seed, const char *check, const char *purpose) {
    return (Random){hash_text(hash_text(seed, check), purpose)};
}

static char *explain_lack(uint32_t lacking) {
    char *reason = xasprintf("the device lacks %s", device_feature_name(lacking & -lacking));
    for (char *joint = reason; (joint = strchr(joint, '_'));)
        *joint = ' ';
    return reason;
}

static char *build_options(const Device *device, const Job *job) {
    uint64_t version = device->limits.c_version;
    const char *standard = !job->check->newest_language || version < 200 ? ""
                           : version < 300                               ? "-cl-std=CL2.0"
                                                                         : "-cl-std=CL3.0";
    const char *own = job->variant->options ? job->variant->options : "";
    return xasprintf("%s%s%s", standard, *standard && *own ? " " : "", own);
}

/* Each family has a program, so that one can run while the next is built. */
static char *bundle_name(const Agenda *agenda, const Job *job, const char *text, const char *options) {
    const char *check = job->check->name;
    if (agenda->request->isolate || job->check->build_may_fail)
        return xasprintf("%s %" PRIx64 " %s", check, hash_text(0, text), options);
    return xasprintf("%.*s %s", (int)strcspn(check, "."), check, options);
}

static Bundle *bundle_named(Agenda *agenda, char *name, const Check *check) {
    for (size_t i = 0; i < agenda->bundle_count; i++) {
        Bundle *bundle = agenda->bundles[i];
        if (text_equal(bundle->name, name)) {
            free(name);
            if (bundle->only_check != check)
                bundle->only_check = NULL;
            return bundle;
        }
    }
    Bundle *bundle = xmalloc(sizeof *bundle);
    *bundle = (Bundle){.name = name, .only_check = check};
    return *APPEND(agenda->bundles, agenda->bundle_count) = bundle;
}

static Unit *unit_in(Bundle *bundle, char *text, const char *options) {
    for (size_t i = 0; i < bundle->unit_count; i++)
        if (text_equal(bundle->units[i]->text, text)) {
            free(text);
            return bundle->units[i];
        }
    return *APPEND(bundle->units, bundle->unit_count) = unit_new(text, options);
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
    if (job->skip_reason) {
        free(text);
        return;
    }
    char *options = build_options(agenda->device, job);
    job->bundle = bundle_named(agenda, bundle_name(agenda, job, text, options), check);
    job->unit = unit_in(job->bundle, text, options);
    free(options);
}

void agenda_open(Agenda *agenda, const Request *request, const Device *device) {
    *agenda = (Agenda){.request = request, .device = device};
    for (size_t i = 0; i < request->check_count; i++) {
        const Check *check = request->checks[i];
        Plan plan = {.device = device,
                     .profile = request->profile,
                     .random = stream_for(request->seed, check->name, "(plan)")};
        if (check->plan)
            check->plan(&plan);
        if (!plan.variant_count)
            plan_variant(&plan, "%s", "");
        for (size_t v = 0; v < plan.variant_count; v++)
            add_job(agenda, check, plan.variants[v]);
        free(plan.variants);
    }
}

void agenda_close(Agenda *agenda) {
    for (Job *job = agenda->jobs; job < agenda->jobs + agenda->job_count; job++) {
        case_free(job->made);
        free(job->skip_reason);
        free(job->variant->preamble.bytes);
        free(job->variant);
    }
    for (size_t i = 0; i < agenda->bundle_count; i++) {
        Bundle *bundle = agenda->bundles[i];
        for (size_t unit = 0; unit < bundle->unit_count; unit++)
            unit_free(bundle->units[unit]);
        free(bundle->units);
        free(bundle->name);
        free(bundle);
    }
    free(agenda->bundles);
    free(agenda->jobs);
}

void agenda_make(const Agenda *agenda, Job *job, const Maker *probing) {
    Random start = stream_for(agenda->request->seed, job->check->name, job->variant->name);
    Maker maker = {.device = agenda->device,
                   .profile = agenda->request->profile,
                   .variant = job->variant,
                   .random = start,
                   .group_limit = job->unit->group_limit,
                   .probe = probing ? probing->probe : NULL,
                   .harness = probing ? probing->harness : NULL};
    job->made = case_new(job->unit->standalone, job->unit->options);
    job->check->make(job->made, &maker);
    job->made->seeded = maker.random.state != start.state;
    job->digest = case_digest(job->made);
}
