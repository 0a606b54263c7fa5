#include "kernels/harness/run_plan.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/harness/source.h"

/* Larger programs save little more, and keep the device waiting for their build. */
enum { MAX_PROGRAM_UNITS = 32 };
#define NO_OPTIMISER "-cl-opt-disable"

static char *explain_lack(uint32_t lacking) {
    char *reason = xasprintf("the device lacks %s", device_feature_name(lacking & -lacking));
    for (char *joint = reason; (joint = strchr(joint, '_'));)
        *joint = ' ';
    return reason;
}

static char *build_options(const RunPlan *run_plan, const PlannedVariant *planned) {
    uint64_t version = run_plan->device->limits.c_version;
    const char *standard = !planned->check->newest_language || version < 200 ? ""
                           : version < 300                                   ? "-cl-std=CL2.0"
                                                                             : "-cl-std=CL3.0";
    const char *own = planned->variant->options ? planned->variant->options : "";
    const char *users = run_plan->request->build_options;
    const char *parts[] = {standard, own, users ? users : "",
                           run_plan->request->unoptimised && !strstr(own, NO_OPTIMISER) ? NO_OPTIMISER : ""};
    Text options = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (*parts[i])
            text_printf(&options, "%s%s", options.length ? " " : "", parts[i]);
    return text_take(&options);
}

/* Each family has a program, so that one can run while the next is built. */
static char *program_name(const RunPlan *run_plan, const PlannedVariant *planned, const char *text,
                          const char *options) {
    const char *check = planned->check->name;
    if (run_plan->request->isolate || planned->built_apart || source_is_as_written(text))
        return xasprintf("%s %" PRIx64 " %s", check, hash_text(0, text), options);
    return xasprintf("%.*s %d %d %d %s", (int)strcspn(check, "."), check, planned->variant->in_shard,
                     planned->check->build_may_fail, strstr(text, HOPPER_MARK) != NULL, options);
}

static SourceUnit *find_unit(const SharedProgram *program, const char *text) {
    for (size_t i = 0; i < program->unit_count; i++)
        if (text_equal(program->units[i]->text, text))
            return program->units[i];
    return NULL;
}

/* Takes ownership of `text`. */
static void place_unit(RunPlan *run_plan, PlannedVariant *planned, char *text, const char *options) {
    char *name = program_name(run_plan, planned, text, options);
    for (size_t i = 0; !planned->unit && i < run_plan->program_count; i++) {
        SharedProgram *program = run_plan->programs[i];
        if (!text_equal(program->name, name))
            continue;
        planned->unit = find_unit(program, text);
        if (planned->unit || program->unit_count < MAX_PROGRAM_UNITS)
            planned->program = program;
    }
    if (!planned->program) {
        planned->program = *APPEND(run_plan->programs, run_plan->program_count) =
            xmalloc(sizeof(SharedProgram));
        *planned->program = (SharedProgram){.name = xstrdup(name), .only_check = planned->check};
    }
    if (planned->program->only_check != planned->check)
        planned->program->only_check = NULL;
    if (planned->unit)
        free(text);
    else
        planned->unit = *APPEND(planned->program->units, planned->program->unit_count) =
            unit_new(text, options);
    free(name);
}

static bool is_singled_out(const WorkerRequest *request, const PlannedVariant *planned) {
    return planned->check == request->only_check &&
           (!request->only_variant || text_equal(planned->variant->name, request->only_variant));
}

static const char *reason_to_avoid(const WorkerRequest *request, PlannedVariant *planned) {
    for (size_t i = 0; i < request->skip_rule_count; i++) {
        const SkipRule *rule = &request->skip_rules[i];
        if (!text_equal(rule->check, planned->check->name) ||
            fnmatch(rule->variants, planned->variant->name, FNM_CASEFOLD) != 0)
            continue;
        if (!rule->unless_singled_out || !is_singled_out(request, planned))
            return rule->reason;
        planned->built_apart = true;
    }
    return NULL;
}

static void add_variant(RunPlan *run_plan, const Check *check, Variant *variant) {
    PlannedVariant *planned = APPEND(run_plan->variants, run_plan->variant_count);
    *planned = (PlannedVariant){.check = check, .variant = variant};
    planned->skip_reason = xstrdup(variant->skip_reason);
    if (planned->skip_reason)
        return;
    char *text = check->text ? xstrdup(check->text) : source_expand(variant->preamble.bytes, check->source);
    bool uses_int64 = !source_is_as_written(text) && strstr(text, "long");
    uint32_t needs = check->needs | variant->needs | (uses_int64 ? FEATURE_INT64 : 0);
    uint32_t lacking = needs & ~run_plan->device->limits.features;
    planned->skip_reason = xstrdup(check->unsupported ? check->unsupported(run_plan->device) : NULL);
    if (!planned->skip_reason && lacking)
        planned->skip_reason = explain_lack(lacking);
    if (!planned->skip_reason && check->timed && run_plan->device->limits.features & FEATURE_BESIDE_JOB)
        planned->skip_reason = xstrdup("its timings would mean nothing beside another process");
    if (!planned->skip_reason)
        planned->skip_reason = xstrdup(reason_to_avoid(run_plan->request, planned));
    if (planned->skip_reason) {
        free(text);
        return;
    }
    char *options = build_options(run_plan, planned);
    place_unit(run_plan, planned, text, options);
    free(options);
}

static void planned_variant_clear(PlannedVariant *planned) {
    case_free(planned->made);
    free(planned->skip_reason);
    variant_free(planned->variant);
}

static void program_free(SharedProgram *program) {
    for (size_t i = 0; i < program->unit_count; i++)
        unit_free(program->units[i]);
    free(program->units);
    free(program->name);
    free(program);
}

static void add_absent_variant(RunPlan *run_plan) {
    Variant *variant = xcalloc(1, sizeof *variant);
    text_copy_line(variant->name, sizeof variant->name, run_plan->request->only_variant);
    *APPEND(run_plan->variants, run_plan->variant_count) = (PlannedVariant){
        .check = run_plan->request->only_check,
        .variant = variant,
        .skip_reason = xstrdup("the check has no such variant for this device, profile and seed")};
}

static void keep_singled_out_variants(RunPlan *run_plan) {
    size_t found = 0, kept = 0;
    for (PlannedVariant *planned = run_plan->variants; planned < run_plan->variants + run_plan->variant_count;
         planned++)
        if (is_singled_out(run_plan->request, planned) && found++ >= run_plan->request->first_variant)
            run_plan->variants[kept++] = *planned;
        else
            planned_variant_clear(planned);
    run_plan->variant_count = kept;
    if (!found)
        add_absent_variant(run_plan);
}

static void keep_needed_programs(RunPlan *run_plan) {
    size_t kept = 0;
    for (size_t i = 0; i < run_plan->program_count; i++) {
        bool needed = false;
        for (size_t planned = 0; planned < run_plan->variant_count; planned++)
            needed |= run_plan->variants[planned].program == run_plan->programs[i];
        if (needed)
            run_plan->programs[kept++] = run_plan->programs[i];
        else
            program_free(run_plan->programs[i]);
    }
    run_plan->program_count = kept;
}

void run_plan_open(RunPlan *run_plan, const WorkerRequest *request, const Device *device) {
    *run_plan = (RunPlan){.request = request, .device = device, .names = json_object()};
    for (size_t i = 0; i < request->check_count; i++) {
        const Check *check = request->checks[i];
        Plan plan = {.check = check,
                     .device = device,
                     .facts = request->facts,
                     .profile = request->profile,
                     .shard = (unsigned)(request->seed % SHARD_COUNT)};
        json_t *names = variant_selection_plan(&request->selection, &plan);
        if (names)
            json_object_set_new(run_plan->names, check->name, names);
        for (size_t v = 0; v < plan.variant_count; v++)
            if (i == 0 && !request->only_check && v < request->first_variant)
                variant_free(plan.variants[v]);
            else
                add_variant(run_plan, check, plan.variants[v]);
        free(plan.variants);
    }
    if (request->only_check) {
        keep_singled_out_variants(run_plan);
        keep_needed_programs(run_plan);
    }
}

void run_plan_close(RunPlan *run_plan) {
    for (size_t i = 0; i < run_plan->variant_count; i++)
        planned_variant_clear(&run_plan->variants[i]);
    for (size_t i = 0; i < run_plan->program_count; i++)
        program_free(run_plan->programs[i]);
    free(run_plan->programs);
    free(run_plan->variants);
    json_decref(run_plan->names);
}

void run_plan_make(const RunPlan *run_plan, PlannedVariant *planned, const CaseContext *hooks) {
    /* The inputs depend on no other check, so they are the same when this one is run alone. */
    Random start = {hash_number(
        hash_text(hash_text(run_plan->request->seed, planned->check->name), planned->variant->name),
        planned->round)};
    CaseContext context = {.device = run_plan->device,
                           .profile = run_plan->request->profile,
                           .variant = planned->variant,
                           .random = start,
                           .group_limit = planned->unit->group_limit,
                           .calibrate = hooks ? hooks->calibrate : NULL,
                           .record_input =
                               hooks && hooks->record_input ? hooks->record_input : context_ignore_input,
                           .harness = hooks ? hooks->harness : NULL};
    planned->made = case_new(planned->unit->standalone, planned->unit->options);
    planned->check->make(planned->made, &context);
    planned->made->seeded = context.random.state != start.state;
    planned->digest = case_digest(planned->made);
}
