#include "kernels/evidence/trail.h"

#include "common/case/data_json.h"
#include "kernels/harness/events.h"

void trail_begin(const Job *job) {
    events_send("input_log", json_pack("{sI sI sb}", "group_limit", (json_int_t)job->unit->group_limit,
                                       "round", (json_int_t)job->round, "shared", job->unit->shared));
}

void trail_note(Maker *maker, void *bytes, size_t size) {
    (void)maker;
    Data data = {.kind = DATA_BYTES, .bytes = bytes};
    events_send("input", json_pack("{so}", "bytes", data_to_json(&data, TYPE_UCHAR, 0, size)));
}

typedef struct {
    const json_t *notes;
    size_t next;
    Case *last_pilot;
} Follower;

static void recall(Maker *maker, void *bytes, size_t size) {
    Follower *follower = maker->harness;
    Data data;
    data_view(&(Data){.kind = DATA_FILL}, TYPE_UCHAR, 0, size, bytes);
    data_from_json(json_array_get(follower->notes, follower->next++), TYPE_UCHAR, 0, size, bytes, &data);
}

static bool recall_pilot(Maker *maker, Case *pilot, int64_t *steps_ns) {
    Follower *follower = maker->harness;
    bool passed = follower->next < json_array_size(follower->notes);
    recall(maker, steps_ns, sizeof *steps_ns);
    if (passed || follower->last_pilot)
        case_free(pilot);
    else
        follower->last_pilot = pilot;
    return passed;
}

Case *trail_follow(const Agenda *agenda, Job *job, const json_t *trail) {
    Follower follower = {.notes = json_object_get(trail, "inputs_taken")};
    job->unit->group_limit = (uint64_t)MAX(json_get_integer(trail, "group_limit", 1), 1);
    job->round = (uint64_t)json_get_integer(trail, "round", 0);
    agenda_make(agenda, job, &(Maker){.probe = recall_pilot, .remember = recall, .harness = &follower});
    return follower.last_pilot;
}
