#include "daemon/state/slices.h"

#include "common/util/json_fields.h"

static const Field fields[] = {FIELD("are_wanted", Slices, are_wanted, FLAG),
                               FIELD("since", Slices, since, TIME),
                               FIELD("paused_runs", Slices, paused_runs, INTEGER),
                               {0}};

bool slices_take(Slices *slices, const Run *slice) {
    for (const Result *result = slice->results; result < slice->results + slice->result_count; result++)
        if (result->outcome != OUTCOME_BUSY && !text_list_has(&slices->done, result->check)) {
            slices->since = slices->since ? slices->since : slice->finished;
            text_list_add(&slices->done, result->check);
            run_counts_add(&slices->counts, result);
        }
    slices->paused_runs += slice->details.paused && !slice->details.slice;
    return slice->details.slice ? !*slice->details.interrupted : !run_was_put_off(slice);
}

bool slices_want_resuming(const Slices *slices) {
    return slices->paused_runs >= 2;
}

TextList slices_remaining(const Slices *slices, const TextList *checks) {
    TextList remaining = {0};
    for (size_t i = 0; i < checks->count; i++)
        if (!text_list_has(&slices->done, checks->items[i]) || (!remaining.count && i + 1 == checks->count))
            text_list_add(&remaining, checks->items[i]);
    return remaining;
}

void slices_reset(Slices *slices, bool are_wanted) {
    text_list_clear(&slices->done);
    *slices = (Slices){.are_wanted = are_wanted};
}

json_t *slices_to_json(const Slices *slices) {
    json_t *json = fields_to_json(fields, slices);
    json_object_update_new(json, json_pack("{so so}", "done", json_text_list(&slices->done), "counts",
                                           run_counts_to_json(&slices->counts)));
    return json;
}

Slices slices_from_json(const json_t *json) {
    Slices slices = {.done = json_get_text_list(json, "done"),
                     .counts = run_counts_from_json(json_object_get(json, "counts"))};
    fields_from_json(fields, json, &slices);
    return slices;
}
