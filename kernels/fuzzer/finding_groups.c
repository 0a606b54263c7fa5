#include "kernels/fuzzer/finding_groups.h"

#include <string.h>
#include <sys/param.h>

#include "kernels/harness/events.h"

/* The run ends after this many faults that do not repeat, which are enough to suspect the card. */
enum { MAX_UNREPEATED = 5 };

static size_t source_size(const Result *fault) {
    return strlen(json_get_text_or_empty(json_object_get(fault->evidence, "case"), "source"));
}

/* Returns `count` if none has the name. */
static size_t find_named(const Result *faults, size_t count, const char *variant) {
    size_t at = 0;
    while (at < count && !text_equal(faults[at].variant, variant))
        at++;
    return at;
}

/* Takes ownership of the fault. Returns the smallest of its group, or NULL if there are too many groups. */
static const Result *group(FindingGroups *groups, Result fault, uint64_t constructs) {
    size_t at = find_named(groups->findings, groups->finding_count, fault.variant);
    if (at == MAX_FINDINGS) {
        result_clear(&fault);
        return NULL;
    }
    Result *kept = &groups->findings[at];
    int64_t count = json_get_integer(kept->evidence, "count", 0) + 1;
    bool is_smaller = at == groups->finding_count || source_size(&fault) < source_size(kept);
    groups->finding_count = MAX(groups->finding_count, at + 1);
    groups->shared->findings[at].constructs = constructs;
    groups->shared->findings[at].weight += fault.outcome == OUTCOME_TIMEOUT ? 3 : 1;
    result_clear(is_smaller ? kept : &fault);
    if (is_smaller)
        *kept = fault;
    json_object_set_new(kept->evidence, "count", json_integer(count));
    return kept;
}

static void store_case(const FindingGroups *groups, const Result *fault) {
    if (!groups->options->retried && outcome_is_fault(fault->outcome))
        case_files_store(groups->case_files, fault);
}

/* A name can have only one result and one case file, so a pending fault is left out if a finding or an
 * earlier job has its name. */
static json_t *list_pending(const FindingGroups *groups) {
    json_t *faults = json_array();
    for (size_t job = 0; job < COUNT_OF(groups->pending); job++) {
        const Result *fault = &groups->pending[job];
        if (!fault->variant || find_named(groups->pending, job, fault->variant) < job ||
            find_named(groups->findings, groups->finding_count, fault->variant) < groups->finding_count)
            continue;
        store_case(groups, fault);
        json_array_append_new(faults, result_to_json(fault));
    }
    return faults;
}

void finding_groups_set_pending(FindingGroups *groups, size_t job, Result fault) {
    result_clear(&groups->pending[job]);
    groups->pending[job] = fault;
    events_send("pending", json_pack("{so}", "pending", list_pending(groups)));
}

void finding_groups_add(FindingGroups *groups, size_t job, Result fault, uint64_t constructs) {
    groups->unrepeated_count += outcome_is_fault(fault.outcome) && !result_is_of_finding(&fault);
    const Result *kept = group(groups, fault, constructs);
    if (!kept || groups->unrepeated_count >= MAX_UNREPEATED)
        groups->shared->is_over = true;
    result_clear(&groups->pending[job]);
    /* In one event, so that a worker that is stopped leaves no fault both pending and found. */
    json_t *event = kept ? result_to_json(kept) : json_object();
    json_object_set_new(event, "pending", list_pending(groups));
    if (kept)
        store_case(groups, kept);
    events_send(kept ? "variant" : "pending", event);
}

void finding_groups_clear(FindingGroups *groups) {
    for (size_t i = 0; i < groups->finding_count; i++)
        result_clear(&groups->findings[i]);
    for (size_t job = 0; job < COUNT_OF(groups->pending); job++)
        result_clear(&groups->pending[job]);
}
