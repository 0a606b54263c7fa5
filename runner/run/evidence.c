#include "runner/run/evidence.h"

#include <stdlib.h>

#include "common/case/case_json.h"
#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "common/util/duration.h"
#include "common/util/log.h"
#include "runner/process/worker.h"

/* For making one case again, and for a trial that began in time. */
#define REMAKE_LIMIT_NS (60 * NS_PER_SECOND)
#define OVERTIME_NS (5 * NS_PER_SECOND)
/* Linux takes 128 KiB in one argument. */
enum { MAX_TRAIL_BYTES = 64 * 1024 };

typedef struct {
    Result *result;
    json_t *trail;
} Fault;

struct Inquest {
    sd_event *loop;
    InquestRequest request;
    json_t *orders;
    InquestCallback *callback;
    void *context;
    Fault *faults;
    size_t fault_count;
    size_t next, first; /* the fault that comes next, and the present worker's first */
    bool shrinking;
    int64_t deadline_ns;
    Worker *worker;
    json_t *suspect; /* the case being tried for a crash */
    char phase[16];
};

int64_t inquest_shrink_ns(Profile profile, bool thorough) {
    const char *setting = getenv("GPUVET_SHRINK");
    int64_t ns;
    Problem problem;
    if (text_equal(setting, "0"))
        return 0;
    if (setting && *setting && duration_parse(setting, &ns, &problem))
        return ns;
    if (setting && *setting)
        log_warning("GPUVET_SHRINK is ignored, being neither 0 nor a duration: %s", problem.text);
    return (thorough ? 120 : profile == PROFILE_QUICK ? 5 : 20) * NS_PER_SECOND;
}

static Result *current_result(const Inquest *inquest) {
    return inquest->next > inquest->first ? inquest->faults[inquest->next - 1].result : NULL;
}

static void keep(Result *result, const json_t *event) {
    json_object_set(result->evidence, "case", json_object_get(event, "case"));
    json_object_set(result->evidence, "shrinking", json_object_get(event, "shrinking"));
}

static void set_suspect(Inquest *inquest, const json_t *event) {
    json_decref(inquest->suspect);
    inquest->suspect = json_deep_copy(event);
}

static bool take_next(Inquest *inquest) {
    if (inquest->next == inquest->fault_count)
        return false;
    set_suspect(inquest, NULL);
    inquest->next++;
    if (!inquest->shrinking)
        worker_set_deadline(inquest->worker, REMAKE_LIMIT_NS);
    return true;
}

static bool on_event(const char *name, const json_t *event, void *context) {
    Inquest *inquest = context;
    if (text_equal(name, "next_fault"))
        return take_next(inquest);
    if (text_equal(name, "candidate_passed"))
        set_suspect(inquest, NULL);
    if (text_equal(name, "phase"))
        text_copy_line(inquest->phase, sizeof inquest->phase, json_get_text_or_empty(event, "phase"));
    if (!text_equal(name, "case") && !text_equal(name, "candidate"))
        return true;
    if (!current_result(inquest) || !json_get_text(json_object_get(event, "case"), "source") ||
        !json_is_object(json_object_get(event, "shrinking")))
        return false;
    set_suspect(inquest, text_equal(name, "candidate") ? event : NULL);
    if (!inquest->suspect)
        keep(current_result(inquest), event);
    return true;
}

static void start_worker(Inquest *inquest);

static void begin_shrinking(Inquest *inquest) {
    size_t kept = 0;
    for (size_t i = 0; i < inquest->fault_count; i++) {
        const Result *result = inquest->faults[i].result;
        /* A device is never made to hang again. */
        if (result->outcome != OUTCOME_TIMEOUT && (!result->known_id || inquest->request.shrinks_known))
            inquest->faults[kept++] = inquest->faults[i];
        else
            json_decref(inquest->faults[i].trail);
    }
    inquest->fault_count = kept;
    inquest->next = 0;
    inquest->shrinking = true;
    inquest->deadline_ns = clock_monotonic_ns() + inquest->request.shrink_ns;
}

static void on_end(const WorkerEnd *end, void *context) {
    Inquest *inquest = context;
    Result *result = current_result(inquest);
    if (result && inquest->suspect && result->outcome == OUTCOME_CRASH && end->fate == WORKER_EXITED &&
        text_equal(result->phase, inquest->phase))
        keep(result, inquest->suspect);
    set_suspect(inquest, NULL);
    /* The next worker would get no further. */
    if (!result || end->stuck || end->fate == WORKER_STOPPED)
        inquest->next = inquest->fault_count;
    if (end->stuck)
        inquest->request.shrink_ns = 0;
    worker_close(inquest->worker);
    inquest->worker = NULL;
    if (inquest->next == inquest->fault_count && !inquest->shrinking)
        begin_shrinking(inquest);
    if (inquest->next < inquest->fault_count &&
        (!inquest->shrinking || (inquest->request.shrink_ns && clock_monotonic_ns() < inquest->deadline_ns)))
        start_worker(inquest);
    else
        inquest->callback(end->stuck, inquest->context);
}

static json_t *take_trails(const Inquest *inquest) {
    json_t *trails = json_array();
    size_t size = 0;
    for (size_t i = inquest->next; i < inquest->fault_count && size < MAX_TRAIL_BYTES; i++) {
        size += json_dumpb(inquest->faults[i].trail, NULL, 0, JSON_COMPACT);
        json_array_append(trails, inquest->faults[i].trail);
    }
    return trails;
}

static void start_worker(Inquest *inquest) {
    static const WorkerHandlers handlers = {on_event, on_end};
    int64_t left_ns = inquest->deadline_ns - clock_monotonic_ns();
    int64_t shrink_ns = !inquest->shrinking ? 0 : left_ns > 0 ? left_ns : 1;
    json_object_set_new(
        inquest->orders, "evidence",
        json_pack("{so sI}", "input_logs", take_trails(inquest), "shrink_ns", (json_int_t)shrink_ns));
    char *argument = json_to_line(inquest->orders);
    inquest->first = inquest->next;
    inquest->worker =
        worker_open(inquest->loop, inquest->request.run->device.library, "run", argument, &handlers, inquest);
    worker_set_deadline(inquest->worker, shrink_ns ? shrink_ns + OVERTIME_NS : REMAKE_LIMIT_NS);
    free(argument);
}

/* Opening the device is all that it takes. */
static void give_empty_case(Result *result) {
    Case *test = case_new("", "");
    json_object_set_new(result->evidence, "case", case_to_json(test));
    case_free(test);
}

static void add_fault(Inquest *inquest, Result *result, json_t *trail) {
    json_t *verdict =
        json_pack("{so so ss so so so* sO*}",                //
                  "check", json_text(result->check),         //
                  "variant", json_text(result->variant),     //
                  "outcome", outcome_name(result->outcome),  //
                  "phase", json_text(result->phase),         //
                  "signature", json_text(result->signature), //
                  "known", result->known_id ? json_pack("{so}", "id", json_text(result->known_id)) : NULL,
                  "mismatch", json_array_get(json_object_get(result->evidence, "mismatches"), 0));
    json_object_update(verdict, trail);
    *APPEND(inquest->faults, inquest->fault_count) = (Fault){result, verdict};
}

/* New faults come first, since time may run out. */
static void collect_faults(Inquest *inquest, Run *run) {
    for (int known = 0; known <= 1; known++)
        for (Result *result = run->results; result < run->results + run->result_count; result++) {
            json_t *trail = json_object_get(result->evidence, INQUEST_TRAIL);
            if (known != (result->known_id != NULL))
                continue;
            if (outcome_is_fault(result->outcome) && !json_object_get(result->evidence, "case")) {
                if (text_equal(result->phase, PHASE_OPEN))
                    give_empty_case(result);
                else if (trail)
                    add_fault(inquest, result, trail);
            }
            json_object_del(result->evidence, INQUEST_TRAIL);
        }
}

Inquest *inquest_open(sd_event *loop, const InquestRequest *request, InquestCallback *callback,
                      void *context) {
    Inquest *inquest = xmalloc(sizeof *inquest);
    *inquest = (Inquest){.loop = loop, .request = *request, .callback = callback, .context = context};
    collect_faults(inquest, request->run);
    if (!inquest->fault_count) {
        inquest_close(inquest);
        return NULL;
    }
    inquest->orders = json_deep_copy(request->orders);
    json_object_set_new(inquest->orders, "device", device_to_json(&request->run->device));
    start_worker(inquest);
    return inquest;
}

void inquest_hurry(Inquest *inquest) {
    inquest->request.shrink_ns = 0;
    if (inquest->shrinking && inquest->worker)
        worker_stop(inquest->worker);
}

void inquest_close(Inquest *inquest) {
    if (!inquest)
        return;
    worker_close(inquest->worker);
    for (size_t i = 0; i < inquest->fault_count; i++)
        json_decref(inquest->faults[i].trail);
    free(inquest->faults);
    json_decref(inquest->orders);
    json_decref(inquest->suspect);
    free(inquest);
}
