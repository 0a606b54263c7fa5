#include "kernels/fuzzer/finding_groups.h"

#include <stdlib.h>
#include <string.h>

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

static bool explains(const Result *finding, const Result *other) {
    return json_get_flag(finding->evidence, "reduced") &&
           finding_explains(json_get_text(finding->evidence, "needs"),
                            json_get_text(other->evidence, "needs"));
}

static bool has_joined(const Result *finding, const char *variant) {
    TextList names = json_get_text_list(finding->evidence, "joined");
    bool has_it = text_list_has(&names, variant);
    text_list_clear(&names);
    return has_it;
}

/* Returns the count of findings if the fault belongs to none. */
static size_t find_group(const FindingGroups *groups, const Result *fault) {
    size_t at = find_named(groups->findings, groups->finding_count, fault->variant);
    for (size_t i = 0; at == groups->finding_count && i < groups->finding_count; i++)
        if (explains(&groups->findings[i], fault) || has_joined(&groups->findings[i], fault->variant))
            at = i;
    return at;
}

/* Counts `other` in, and keeps the shorter kernel if both have one name. Takes ownership of `other`. */
static void join(Result *kept, Result other) {
    bool is_namesake = text_equal(kept->variant, other.variant);
    int64_t count =
        json_get_integer(kept->evidence, "count", 1) + json_get_integer(other.evidence, "count", 1);
    json_t *joined = json_array(), *needs = json_incref(json_object_get(kept->evidence, "needs"));
    json_array_extend(joined, json_object_get(kept->evidence, "joined"));
    json_array_extend(joined, json_object_get(other.evidence, "joined"));
    /* The next fault that is not reduced may be another bug. */
    if (!is_namesake && json_get_flag(other.evidence, "reduced") && !has_joined(kept, other.variant))
        json_array_append_new(joined, json_string(other.variant));
    if (is_namesake && needs) {
        char *common = finding_common_needs(json_string_value(needs), json_get_text(other.evidence, "needs"));
        json_string_set(needs, common);
        free(common);
    }
    bool is_shorter = is_namesake && source_size(&other) < source_size(kept);
    result_clear(is_shorter ? kept : &other);
    if (is_shorter)
        *kept = other;
    json_object_update_new(kept->evidence,
                           json_pack("{sI so* sO*}", "count", (json_int_t)count, "needs", needs, "joined",
                                     json_array_size(joined) ? joined : NULL));
    json_decref(joined);
}

/* A finding may come after those that it explains. Returns its new place. */
static size_t take_in_others(FindingGroups *groups, size_t at) {
    SharedState *shared = groups->shared;
    for (size_t i = groups->finding_count; i-- > 0;) {
        if (i == at || !json_get_flag(groups->findings[i].evidence, "reduced") ||
            !explains(&groups->findings[at], &groups->findings[i]))
            continue;
        join(&groups->findings[at], groups->findings[i]);
        shared->findings[at].weight += shared->findings[i].weight;
        size_t last = --groups->finding_count;
        groups->findings[i] = groups->findings[last];
        groups->findings[last] = (Result){0};
        shared->findings[i].constructs = shared->findings[last].constructs;
        shared->findings[i].weight = shared->findings[last].weight;
        shared->findings[last].weight = 0;
        at = at == last ? i : at;
    }
    return at;
}

/* Takes ownership of the fault. Returns the finding that it belongs to, or NULL if there are too many. */
static const Result *group(FindingGroups *groups, Result fault, uint64_t constructs) {
    size_t at = find_group(groups, &fault);
    if (at == MAX_FINDINGS) {
        result_clear(&fault);
        return NULL;
    }
    json_object_set_new(fault.evidence, "count", json_integer(1));
    groups->shared->findings[at].weight += fault.outcome == OUTCOME_TIMEOUT ? 3 : 1;
    if (at < groups->finding_count) {
        join(&groups->findings[at], fault);
    } else {
        groups->findings[groups->finding_count++] = fault;
        groups->shared->findings[at].constructs = constructs;
    }
    return &groups->findings[take_in_others(groups, at)];
}

static void store_case(const FindingGroups *groups, const Result *fault) {
    if (!groups->options->retried && outcome_is_fault(fault->outcome))
        case_files_store(groups->case_files, fault);
}

/* A name can have only one result and one case file, so a pending fault is left out if a finding has its
 * name, and those of several jobs are counted in one. */
static json_t *list_pending(const FindingGroups *groups) {
    json_t *faults = json_array();
    for (size_t job = 0; job < COUNT_OF(groups->pending); job++) {
        const Result *fault = &groups->pending[job];
        if (!fault->variant || find_named(groups->pending, job, fault->variant) < job ||
            find_named(groups->findings, groups->finding_count, fault->variant) < groups->finding_count)
            continue;
        store_case(groups, fault);
        json_t *json = result_to_json(fault);
        json_int_t count = 0;
        for (size_t other = job; other < COUNT_OF(groups->pending); other++)
            count += text_equal(groups->pending[other].variant, fault->variant);
        json_object_set_new(json_object_get(json, "evidence"), "count", json_integer(count));
        json_array_append_new(faults, json);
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
