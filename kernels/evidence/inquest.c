#include "kernels/evidence/inquest.h"

#include "common/model/protocol.h"
#include "kernels/evidence/cuts.h"
#include "kernels/evidence/shrink.h"
#include "kernels/harness/events.h"
#include "kernels/harness/marker.h"

/* What the fault's worker was asked. With no need for shared programs, its check alone is planned sooner. */
static Request recall_request(const Request *request, const json_t *trail, bool needs_company) {
    Request recalled = *request;
    size_t first = (size_t)json_get_integer(trail, needs_company ? "first_check" : "check_number", 0);
    recalled.first_variant = needs_company ? (size_t)json_get_integer(trail, "first_variant", 0) : 0;
    recalled.isolate = json_is_true(json_object_get(trail, "isolate"));
    if (!request->only_check && first < request->check_count) {
        recalled.checks += first;
        recalled.check_count = needs_company ? request->check_count - first : 1;
    }
    return recalled;
}

/* These two are as the fault's worker found them, which the next need not. */
static Device recall_device(const Device *surveyed, const json_t *trail) {
    Device device = *surveyed;
    device.limits.free_memory = (uint64_t)json_get_integer(trail, "free_memory", 0);
    device.limits.features = (uint32_t)json_get_integer(trail, "features", device.limits.features);
    return device;
}

/* A known defect comes in every run, so its case must be small. */
static void send_untried(const Exhibit *exhibit) {
    Case *test = cut_copy(exhibit->whole);
    if (exhibit->fault.outcome != OUTCOME_FAIL)
        exhibit_cut_values(test);
    if (exhibit->fault.known_id)
        exhibit_cut_blindly(test, exhibit->focus);
    exhibit_send(exhibit, test, exhibit->fault.known_id ? &(Company){0} : &exhibit->company,
                 (Record){STANDING_UNTRIED, 0, 0});
    case_free(test);
}

/* `session` is NULL where nothing is to be tried. False if it is spoiled. */
static bool examine(const Request *request, const Device *surveyed, const json_t *trail,
                    const Session *session, int64_t deadline_ns) {
    Request recalled =
        recall_request(request, trail, session || !json_is_object(json_object_get(trail, "known")));
    Device device = recall_device(surveyed, trail);
    Agenda agenda;
    agenda_open(&agenda, &recalled, &device);
    Exhibit exhibit;
    Bench bench = {.session = session, .fault = &exhibit.fault, .deadline_ns = deadline_ns};
    if (exhibit_open(&exhibit, &agenda, trail)) {
        bench.last_ns = json_get_integer(trail, "kernel_ns", 0);
        if (session)
            shrink_exhibit(&exhibit, &bench);
        else
            send_untried(&exhibit);
    }
    bench_clear(&bench);
    exhibit_close(&exhibit);
    agenda_close(&agenda);
    return !bench.spoiled;
}

static void shrink_all(const Request *request, const Device *surveyed, const json_t *trails,
                       int64_t deadline_ns) {
    Marker marker = marker_open(request->marker);
    marker_set(&marker, PHASE_OPEN);
    /* The run has only just ended, and the load that it left would pass for a stranger's. */
    Lookout *lookout = lookout_open(surveyed, true);
    Session session;
    Result failure = result_new("", NULL);
    bool usable = session_open(&session, device_strongest_key(surveyed), &failure);
    session.lookout = lookout;
    for (size_t i = 0; usable && i < json_array_size(trails) && clock_monotonic_ns() < deadline_ns; i++) {
        const json_t *trail = json_array_get(trails, i);
        events_send("next_fault", json_object());
        marker_set(&marker, json_get_text_or_empty(trail, "check"));
        usable = examine(request, surveyed, trail, &session, deadline_ns);
    }
    session_close(&session);
    result_clear(&failure);
    lookout_close(lookout);
    marker_close(&marker);
}

void inquest_run(const Request *request, const Device *surveyed) {
    const json_t *trails = json_object_get(request->inquest, "input_logs");
    int64_t shrink_ns = json_get_integer(request->inquest, "shrink_ns", 0);
    if (shrink_ns > 0) {
        shrink_all(request, surveyed, trails, clock_monotonic_ns() + shrink_ns);
        return;
    }
    for (size_t i = 0; i < json_array_size(trails); i++) {
        events_send("next_fault", json_object());
        examine(request, surveyed, json_array_get(trails, i), NULL, 0);
    }
}
