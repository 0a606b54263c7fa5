#include "runner/run/evidence.h"

#include <stdlib.h>

#include "common/case/case_json.h"
#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "common/util/duration.h"
#include "common/util/log.h"
#include "runner/process/worker.h"

/* The time allowed to remake one case. */
#define REMAKE_LIMIT_NS (60 * NS_PER_SECOND)
/* Lets a shrinking trial that began before the deadline finish. */
#define OVERTIME_NS (5 * NS_PER_SECOND)

typedef struct {
    Result *result;
    json_t *input_log;
} Fault;

struct EvidenceCollector {
    sd_event *loop;
    CollectorRequest request;
    json_t *request_json;
    CollectorCallback *callback;
    void *context;
    Fault *faults;
    size_t fault_count;
    size_t next, first; /* indexes: the next fault, and the current worker's first */
    bool shrinking;
    int64_t deadline_ns;
    Worker *worker;
    json_t *candidate; /* the smaller case being run; kept if it crashes the worker in the same phase */
    char phase[16];
};

int64_t evidence_shrink_ns(Profile profile, bool thorough) {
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

static Result *current_result(const EvidenceCollector *collector) {
    return collector->next > collector->first ? collector->faults[collector->next - 1].result : NULL;
}

static void attach_case(Result *result, const json_t *event) {
    json_object_set(result->evidence, "case", json_object_get(event, "case"));
    json_object_set(result->evidence, "shrinking", json_object_get(event, "shrinking"));
}

static void set_candidate(EvidenceCollector *collector, const json_t *event) {
    json_decref(collector->candidate);
    collector->candidate = json_deep_copy(event);
}

static bool take_next(EvidenceCollector *collector) {
    if (collector->next == collector->fault_count)
        return false;
    set_candidate(collector, NULL);
    collector->next++;
    if (!collector->shrinking)
        worker_set_deadline(collector->worker, REMAKE_LIMIT_NS);
    return true;
}

static bool on_event(const char *name, const json_t *event, void *context) {
    EvidenceCollector *collector = context;
    if (text_equal(name, "next_fault"))
        return take_next(collector);
    if (text_equal(name, "candidate_passed"))
        set_candidate(collector, NULL);
    if (text_equal(name, "phase"))
        text_copy_line(collector->phase, sizeof collector->phase, json_get_text_or_empty(event, "phase"));
    if (!text_equal(name, "case") && !text_equal(name, "candidate"))
        return true;
    if (!current_result(collector) || !json_get_text(json_object_get(event, "case"), "source") ||
        !json_is_object(json_object_get(event, "shrinking")))
        return false;
    set_candidate(collector, text_equal(name, "candidate") ? event : NULL);
    if (!collector->candidate)
        attach_case(current_result(collector), event);
    return true;
}

static void start_worker(EvidenceCollector *collector);

static void begin_shrinking(EvidenceCollector *collector) {
    size_t kept = 0;
    for (size_t i = 0; i < collector->fault_count; i++) {
        const Result *result = collector->faults[i].result;
        /* Shrinking a timeout would hang the device again. */
        if (result->outcome != OUTCOME_TIMEOUT && (!result->known_id || collector->request.shrinks_known))
            collector->faults[kept++] = collector->faults[i];
        else
            json_decref(collector->faults[i].input_log);
    }
    collector->fault_count = kept;
    collector->next = 0;
    collector->shrinking = true;
    collector->deadline_ns = clock_monotonic_ns() + collector->request.shrink_ns;
}

static void on_end(const WorkerEnd *end, void *context) {
    EvidenceCollector *collector = context;
    Result *result = current_result(collector);
    if (result && collector->candidate && result->outcome == OUTCOME_CRASH && end->exit == WORKER_EXITED &&
        text_equal(result->phase, collector->phase))
        attach_case(result, collector->candidate);
    set_candidate(collector, NULL);
    /* The next worker would get no further. */
    if (!result || end->stuck || end->exit == WORKER_STOPPED)
        collector->next = collector->fault_count;
    if (end->stuck)
        collector->request.shrink_ns = 0;
    worker_close(collector->worker);
    collector->worker = NULL;
    if (collector->next == collector->fault_count && !collector->shrinking)
        begin_shrinking(collector);
    if (collector->next < collector->fault_count &&
        (!collector->shrinking ||
         (collector->request.shrink_ns && clock_monotonic_ns() < collector->deadline_ns)))
        start_worker(collector);
    else
        collector->callback(end->stuck, collector->context);
}

static json_t *next_input_logs(const EvidenceCollector *collector) {
    json_t *logs = json_array();
    for (size_t i = collector->next; i < collector->fault_count; i++)
        json_array_append(logs, collector->faults[i].input_log);
    return logs;
}

static void start_worker(EvidenceCollector *collector) {
    static const WorkerHandlers handlers = {on_event, on_end};
    int64_t left_ns = collector->deadline_ns - clock_monotonic_ns();
    int64_t shrink_ns = !collector->shrinking ? 0 : left_ns > 0 ? left_ns : 1;
    json_object_set_new(
        collector->request_json, "evidence",
        json_pack("{so sI}", "input_logs", next_input_logs(collector), "shrink_ns", (json_int_t)shrink_ns));
    char *line = json_to_line(collector->request_json);
    collector->first = collector->next;
    collector->worker = worker_open(collector->loop, collector->request.run->device.library, "run", line,
                                    &handlers, collector);
    worker_set_deadline(collector->worker, shrink_ns ? shrink_ns + OVERTIME_NS : REMAKE_LIMIT_NS);
    free(line);
}

/* A failure to open the device needs no kernel to reproduce it. */
static void attach_empty_case(Result *result) {
    Case *test = case_new("", "");
    json_object_set_new(result->evidence, "case", case_to_json(test));
    case_free(test);
}

static void add_fault(EvidenceCollector *collector, Result *result, json_t *input_log) {
    json_t *description =
        json_pack("{so so ss so so so* sO*}",                //
                  "check", json_text(result->check),         //
                  "variant", json_text(result->variant),     //
                  "outcome", outcome_name(result->outcome),  //
                  "phase", json_text(result->phase),         //
                  "signature", json_text(result->signature), //
                  "known", result->known_id ? json_pack("{so}", "id", json_text(result->known_id)) : NULL,
                  "mismatch", json_array_get(json_object_get(result->evidence, "mismatches"), 0));
    json_object_update(description, input_log);
    *APPEND(collector->faults, collector->fault_count) = (Fault){result, description};
}

/* New faults come first, since time may run out. */
static void collect_faults(EvidenceCollector *collector, Run *run) {
    for (int known = 0; known <= 1; known++)
        for (Result *result = run->results; result < run->results + run->result_count; result++) {
            json_t *input_log = json_object_get(result->evidence, EVIDENCE_INPUT_LOG);
            if (known != (result->known_id != NULL))
                continue;
            if (outcome_is_fault(result->outcome) && !json_object_get(result->evidence, "case")) {
                if (text_equal(result->phase, PHASE_OPEN))
                    attach_empty_case(result);
                else if (input_log)
                    add_fault(collector, result, input_log);
            }
            json_object_del(result->evidence, EVIDENCE_INPUT_LOG);
        }
}

EvidenceCollector *evidence_open(sd_event *loop, const CollectorRequest *request, CollectorCallback *callback,
                                 void *context) {
    EvidenceCollector *collector = xmalloc(sizeof *collector);
    *collector =
        (EvidenceCollector){.loop = loop, .request = *request, .callback = callback, .context = context};
    collect_faults(collector, request->run);
    if (!collector->fault_count) {
        evidence_close(collector);
        return NULL;
    }
    collector->request_json = json_deep_copy(request->request_json);
    json_object_del(collector->request_json, "lists_left_out");
    json_object_set_new(collector->request_json, "device", device_to_json(&request->run->device));
    start_worker(collector);
    return collector;
}

void evidence_stop_shrinking(EvidenceCollector *collector) {
    collector->request.shrink_ns = 0;
    if (collector->shrinking && collector->worker)
        worker_stop(collector->worker);
}

void evidence_close(EvidenceCollector *collector) {
    if (!collector)
        return;
    worker_close(collector->worker);
    for (size_t i = 0; i < collector->fault_count; i++)
        json_decref(collector->faults[i].input_log);
    free(collector->faults);
    json_decref(collector->request_json);
    json_decref(collector->candidate);
    free(collector);
}
