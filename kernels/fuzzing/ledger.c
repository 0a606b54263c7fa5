#include "kernels/fuzzing/ledger.h"

#include <string.h>
#include <sys/param.h>

#include "kernels/harness/events.h"

/* After so many faults that do not repeat, the card has had its say. */
enum { MAX_FLEETING = 5 };

static size_t source_size(const Result *fault) {
    return strlen(json_get_text_or_empty(json_object_get(fault->evidence, "case"), "source"));
}

/* Gives `count` if none has the name. */
static size_t find_named(const Result *faults, size_t count, const char *variant) {
    size_t at = 0;
    while (at < count && !text_equal(faults[at].variant, variant))
        at++;
    return at;
}

/* Takes the fault. Gives the smallest of its group, or NULL if there are too many groups. */
static const Result *group(Ledger *ledger, Result fault, uint64_t traits) {
    size_t at = find_named(ledger->findings, ledger->finding_count, fault.variant);
    if (at == MAX_FINDINGS) {
        result_clear(&fault);
        return NULL;
    }
    Result *kept = &ledger->findings[at];
    int64_t count = json_get_integer(kept->evidence, "count", 0) + 1;
    bool is_smaller = at == ledger->finding_count || source_size(&fault) < source_size(kept);
    ledger->finding_count = MAX(ledger->finding_count, at + 1);
    ledger->board->findings[at].traits = traits;
    ledger->board->findings[at].weight += fault.outcome == OUTCOME_TIMEOUT ? 3 : 1;
    result_clear(is_smaller ? kept : &fault);
    if (is_smaller)
        *kept = fault;
    json_object_set_new(kept->evidence, "count", json_integer(count));
    return kept;
}

static void shelve(const Ledger *ledger, const Result *fault) {
    if (!ledger->mission->retried && outcome_is_fault(fault->outcome))
        case_files_store(ledger->case_files, fault);
}

/* A name has one result and one place on the shelf, so a finding or an earlier lane keeps it. */
static json_t *list_pending(const Ledger *ledger) {
    json_t *faults = json_array();
    for (size_t lane = 0; lane < COUNT_OF(ledger->pending); lane++) {
        const Result *fault = &ledger->pending[lane];
        if (!fault->variant || find_named(ledger->pending, lane, fault->variant) < lane ||
            find_named(ledger->findings, ledger->finding_count, fault->variant) < ledger->finding_count)
            continue;
        shelve(ledger, fault);
        json_array_append_new(faults, result_to_json(fault));
    }
    return faults;
}

void ledger_hold(Ledger *ledger, size_t lane, Result fault) {
    result_clear(&ledger->pending[lane]);
    ledger->pending[lane] = fault;
    events_send("pending", json_pack("{so}", "pending", list_pending(ledger)));
}

void ledger_enter(Ledger *ledger, size_t lane, Result fault, uint64_t traits) {
    ledger->fleeting_count += outcome_is_fault(fault.outcome) && !result_is_of_finding(&fault);
    const Result *kept = group(ledger, fault, traits);
    if (!kept || ledger->fleeting_count >= MAX_FLEETING)
        ledger->board->is_over = true;
    result_clear(&ledger->pending[lane]);
    /* In one event, so that a worker that is stopped leaves no fault both pending and found. */
    json_t *news = kept ? result_to_json(kept) : json_object();
    json_object_set_new(news, "pending", list_pending(ledger));
    if (kept)
        shelve(ledger, kept);
    events_send(kept ? "variant" : "pending", news);
}

void ledger_clear(Ledger *ledger) {
    for (size_t i = 0; i < ledger->finding_count; i++)
        result_clear(&ledger->findings[i]);
    for (size_t lane = 0; lane < COUNT_OF(ledger->pending); lane++)
        result_clear(&ledger->pending[lane]);
}
