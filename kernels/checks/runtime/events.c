/* Each case holds its first command back with a user event, the gate. A command that does not wait as it
 * should then runs too early, however fast the device is. */
#include "kernels/checks/runtime/stir.h"

enum { WORDS = 1024, BUFFERS = 3, RECORDS = 96 };
/* A pause that is long enough for a command to run, if the driver fails to hold it back. */
#define HOLD_NS (2 * NS_PER_MS)

/* The case that is being made, as a sequence of commands on a few buffers. */
typedef struct {
    Case *test;
    CaseContext *context;
    Buffer *buffers[BUFFERS];
    Comparison *records; /* of the statuses and callbacks that the host saw */
    size_t record_count;
} Sequence;

/* The first launch may wait for the compiler, so it comes before the gate. */
static Sequence sequence_open(Case *test, CaseContext *context) {
    Sequence sequence = {.test = test, .context = context};
    for (size_t i = 0; i < BUFFERS; i++)
        sequence.buffers[i] =
            context_random_input(context, test, case_text(test, "buffer %zu", i + 1), TYPE_UINT, WORDS);
    stir_launch(test, context, sequence.buffers[0], sequence.buffers[1]);
    return sequence;
}

static Step *add_launch(Sequence *sequence, size_t to, size_t from, const Step *earlier) {
    Step *step =
        stir_launch(sequence->test, sequence->context, sequence->buffers[to], sequence->buffers[from]);
    step->unawaited = true;
    if (earlier)
        step_wait_for(sequence->test, step, earlier);
    return step;
}

static Step *add_gate(Sequence *sequence) {
    return case_event_step(sequence->test, STEP_USER_EVENT, NULL);
}

static Step *open_gate(Sequence *sequence, const Step *gate) {
    return case_event_step(sequence->test, STEP_SIGNAL, gate);
}

/* Ends the case, and cuts its records to those that were used. */
static void sequence_close(Sequence *sequence) {
    Case *test = sequence->test;
    test->steps[test->step_count - 1]->unawaited = false;
    for (size_t i = 0; sequence->records && i < test->buffer_count; i++)
        if (test->buffers[i] == sequence->records->buffer)
            test->buffers[i]->count = sequence->records->field_count = sequence->record_count;
}

/* Adds an int to what the step stores. */
static void add_record(Sequence *sequence, Step *step, const char *name, size_t lowest, size_t highest) {
    Case *test = sequence->test;
    if (!sequence->records) {
        Buffer *records = case_output(test, "what the host saw", TYPE_INT, RECORDS);
        records->on_host = true;
        sequence->records = case_expect(test, records);
        sequence->records->fields = case_alloc(test, RECORDS, sizeof(const char *));
    }
    if (!step->transfer.to)
        step->transfer = (Transfer){.to = sequence->records->buffer,
                                    .to_offset = sequence->record_count * sizeof(int32_t)};
    step->transfer.size += sizeof(int32_t);
    ((const char **)sequence->records->fields)[sequence->record_count] = name;
    expect_between(test, sequence->records, sequence->record_count++, lowest, highest);
}

static void expect_waiting(Sequence *sequence, const Step *step, const char *name) {
    Step *status = case_event_step(sequence->test, STEP_STATUS, step);
    status->idle_ns = HOLD_NS;
    add_record(sequence, status, case_text(sequence->test, "the status of %s, which must still wait,", name),
               STATUS_SUBMITTED, STATUS_QUEUED);
}

static void expect_complete(Sequence *sequence, const Step *step, const char *name) {
    case_event_step(sequence->test, STEP_WAIT, step);
    add_record(sequence, case_event_step(sequence->test, STEP_STATUS, step),
               case_text(sequence->test, "the status of %s after a wait", name), STATUS_COMPLETE,
               STATUS_COMPLETE);
}

/* The commands that a gate can hold back. */

static Step *gated_launch(Sequence *sequence) {
    return add_launch(sequence, 1, 0, NULL);
}

static Step *gated_write(Sequence *sequence) {
    Buffer *from = context_random_input(sequence->context, sequence->test, "host's input", TYPE_UINT, WORDS);
    from->on_host = true;
    return mirror_transfer(sequence->test,
                           (Transfer){.from = from, .to = sequence->buffers[1], .size = buffer_size(from)});
}

static Step *gated_read(Sequence *sequence) {
    Buffer *to = case_output(sequence->test, "what the host read", TYPE_UINT, WORDS);
    to->on_host = true;
    return mirror_transfer(sequence->test,
                           (Transfer){.from = sequence->buffers[0], .to = to, .size = buffer_size(to)});
}

static Step *gated_copy(Sequence *sequence) {
    return mirror_transfer(sequence->test, (Transfer){.from = sequence->buffers[0],
                                                      .to = sequence->buffers[1],
                                                      .size = buffer_size(sequence->buffers[1])});
}

static Step *gated_fill(Sequence *sequence) {
    return mirror_fill(sequence->test, sequence->buffers[1], 0, buffer_size(sequence->buffers[1]), "fill", 4);
}

static Step *gated_marker(Sequence *sequence) {
    return case_event_step(sequence->test, STEP_MARKER, NULL);
}

static Step *gated_barrier(Sequence *sequence) {
    return case_event_step(sequence->test, STEP_BARRIER, NULL);
}

static const struct {
    const char *name;
    Step *(*add)(Sequence *sequence);
} gated_commands[] = {{"launch", gated_launch},  {"write", gated_write}, {"read", gated_read},
                      {"copy", gated_copy},      {"fill", gated_fill},   {"marker", gated_marker},
                      {"barrier", gated_barrier}};

static void plan_user_events(Plan *plan) {
    for (unsigned i = 0; i < COUNT_OF(gated_commands); i++)
        plan_variant(plan, "%s", gated_commands[i].name)->number = i;
}

static void make_user_events(Case *test, CaseContext *context) {
    Sequence sequence = sequence_open(test, context);
    Step *gates[] = {add_gate(&sequence), NULL, NULL};
    gates[1] = add_gate(&sequence);
    gates[2] = add_gate(&sequence);
    open_gate(&sequence, gates[0]);
    Step *gated = gated_commands[context->variant->number].add(&sequence);
    gated->unawaited = true;
    for (size_t i = 0; i < COUNT_OF(gates); i++)
        step_wait_for(test, gated, gates[i]);
    Step *next = add_launch(&sequence, 0, 1, NULL);
    add_record(&sequence, case_event_step(test, STEP_STATUS, gates[1]), "the status of a new user event",
               STATUS_SUBMITTED, STATUS_SUBMITTED);
    open_gate(&sequence, gates[1]);
    expect_waiting(&sequence, gated, "the command");
    expect_waiting(&sequence, next, "the launch after it");
    open_gate(&sequence, gates[2]);
    expect_complete(&sequence, gates[2], "the user event");
    expect_complete(&sequence, gated, "the command");
    expect_complete(&sequence, next, "the launch after it");
    sequence_close(&sequence);
}

const Check runtime_user_events = {
    .name = "runtime.user_events",
    .description = "Each kind of command, and the launch after it, waits until the last of its user events "
                   "is complete, and then runs.",
    .source = STIR_SOURCE,
    .from = PROFILE_DEEP,
    .unsupported = unless_c_1_2,
    .plan = plan_user_events,
    .make = make_user_events,
};

/* `earliest` is the first step during which it may come. */
static Step *add_callback(Sequence *sequence, const Step *step, EventStatus status, size_t earliest) {
    Step *callback = case_event_step(sequence->test, STEP_CALLBACK, step);
    size_t number = step_number(sequence->test, callback);
    callback->called_at = status;
    add_record(sequence, callback, case_text(sequence->test, "the calls of the callback of step %zu", number),
               1, 1);
    add_record(sequence, callback,
               case_text(sequence->test, "the status given to the callback of step %zu", number),
               STATUS_COMPLETE, status);
    add_record(sequence, callback,
               case_text(sequence->test, "the step during which the callback of step %zu came", number),
               MAX(earliest, number), INT16_MAX);
    return callback;
}

/* The gate opens in the step after these callbacks. */
static void add_callbacks_and_open(Sequence *sequence, const Step *step, const Step *gate,
                                   const EventStatus *statuses, size_t count) {
    size_t opening = sequence->test->step_count + count;
    for (size_t i = 0; i < count; i++)
        add_callback(sequence, step, statuses[i], statuses[i] == STATUS_COMPLETE ? opening : 0);
    open_gate(sequence, gate)->idle_ns = HOLD_NS;
}

static void call_when_complete(Sequence *sequence) {
    static const EventStatus statuses[] = {STATUS_COMPLETE, STATUS_COMPLETE, STATUS_COMPLETE};
    Step *gate = add_gate(sequence);
    add_callbacks_and_open(sequence, add_launch(sequence, 1, 0, gate), gate, statuses, COUNT_OF(statuses));
}

static void call_at_each_status(Sequence *sequence) {
    static const EventStatus statuses[] = {STATUS_SUBMITTED, STATUS_RUNNING, STATUS_COMPLETE};
    Step *gate = add_gate(sequence);
    add_callbacks_and_open(sequence, add_launch(sequence, 1, 0, gate), gate, statuses, COUNT_OF(statuses));
}

static void call_afterwards(Sequence *sequence) {
    Step *launch = add_launch(sequence, 1, 0, NULL);
    launch->unawaited = false;
    for (EventStatus status = STATUS_COMPLETE; status <= STATUS_SUBMITTED; status++)
        add_callback(sequence, launch, status, 0);
}

static void call_for_user_event(Sequence *sequence) {
    static const EventStatus statuses[] = {STATUS_COMPLETE, STATUS_COMPLETE};
    Step *gate = add_gate(sequence);
    add_callbacks_and_open(sequence, gate, gate, statuses, COUNT_OF(statuses));
}

/* The callback of each launch opens the gate of the next. */
static void call_in_a_chain(Sequence *sequence) {
    Step *first_gate = add_gate(sequence), *gate = first_gate;
    for (size_t i = 0; i < 4; i++) {
        Step *launch = add_launch(sequence, i % 2, 1 - i % 2, gate);
        gate = add_gate(sequence);
        step_wait_for(sequence->test, add_callback(sequence, launch, STATUS_COMPLETE, 0), gate);
    }
    add_launch(sequence, 2, 1, gate);
    open_gate(sequence, first_gate);
}

/* An event that is freed too early does harm only once its memory is used again. */
enum { RELEASES = 24 };

static void release_user_events(Sequence *sequence) {
    for (size_t i = 0; i < RELEASES; i++) {
        Step *gate = add_gate(sequence);
        add_callback(sequence, gate, STATUS_COMPLETE, sequence->test->step_count + 1)->releases = true;
        open_gate(sequence, gate)->unawaited = false;
    }
}

static void release_launches(Sequence *sequence) {
    Step *gate = add_gate(sequence);
    for (size_t i = 0; i < RELEASES; i++)
        add_callback(sequence, add_launch(sequence, i % 2, 1 - i % 2, i ? NULL : gate), STATUS_COMPLETE, 0)
            ->releases = true;
    open_gate(sequence, gate);
}

/* Call it before the last command. */
static void predict_unfinished(Case *test, const Buffer *to) {
    const uint8_t *before = mirror_target(test, to);
    const Comparison *const *comparison = (const Comparison *const *)test->comparisons;
    while ((*comparison)->buffer != to)
        comparison++;
    uint64_t *values = case_predict(test, *comparison, "finish_too_early",
                                    "clFinish returned before the last command had run");
    for (size_t i = 0; i < to->count; i++)
        values[i] = type_load(to->type, before, i);
}

/* Any buffer may be mixed into any other. Each command waits for the last ones that used its buffers. */
static void add_graph(Sequence *sequence, const QueueKind queues[2]) {
    enum { COMMANDS = 24 };
    Step *gate = add_gate(sequence), *last[BUFFERS] = {gate};
    for (size_t i = 0; i < COMMANDS; i++) {
        size_t to = i ? context_between(sequence->context, 0, BUFFERS - 1) : 0;
        size_t from = (to + context_between(sequence->context, 1, BUFFERS - 1)) % BUFFERS;
        if (i + 1 == COMMANDS)
            predict_unfinished(sequence->test, sequence->buffers[to]);
        Step *step = i % 3 < 2 ? add_launch(sequence, to, from, NULL)
                               : mirror_transfer(sequence->test,
                                                 (Transfer){sequence->buffers[from], sequence->buffers[to], 0,
                                                            4 * i, .size = WORDS});
        step->unawaited = true;
        step->queue = queues[i % 2];
        if (last[to])
            step_wait_for(sequence->test, step, last[to]);
        if (last[from] && last[from] != last[to])
            step_wait_for(sequence->test, step, last[from]);
        last[to] = last[from] = step;
    }
    open_gate(sequence, gate)->idle_ns = HOLD_NS;
}

static void order_two_queues(Sequence *sequence) {
    add_graph(sequence, (const QueueKind[]){QUEUE_MAIN, QUEUE_SECOND});
}

static void order_by_wait_lists(Sequence *sequence) {
    add_graph(sequence, (const QueueKind[]){QUEUE_OUT_OF_ORDER, QUEUE_OUT_OF_ORDER});
}

static void order_with_other_queue(Sequence *sequence) {
    add_graph(sequence, (const QueueKind[]){QUEUE_OUT_OF_ORDER, QUEUE_MAIN});
}

/* Without a wait list, both wait for all earlier commands. Only a barrier holds back the later ones by
 * itself. */
static void order_by(Sequence *sequence, StepKind kind) {
    Step *gate = add_gate(sequence), *earlier = gate;
    for (size_t i = 0; i < 6; i++) {
        add_launch(sequence, i % BUFFERS, (i + 2) % BUFFERS, earlier)->queue = QUEUE_OUT_OF_ORDER;
        Step *divider = case_event_step(sequence->test, kind, NULL);
        divider->queue = QUEUE_OUT_OF_ORDER;
        earlier = kind == STEP_MARKER ? divider : NULL;
    }
    open_gate(sequence, gate)->idle_ns = HOLD_NS;
}

static void order_by_barriers(Sequence *sequence) {
    order_by(sequence, STEP_BARRIER);
}

static void order_by_markers(Sequence *sequence) {
    order_by(sequence, STEP_MARKER);
}

typedef struct {
    const char *name;
    void (*add)(Sequence *sequence);
} Script;

/* `quick` takes only the first. The list ends with a zeroed entry. */
static void plan_scripts(Plan *plan, const Script *scripts) {
    for (const Script *script = scripts;
         script->name && (script == scripts || plan->profile != PROFILE_QUICK); script++)
        plan_variant(plan, "%s", script->name)->data = script;
}

static void make_script(Case *test, CaseContext *context) {
    Sequence sequence = sequence_open(test, context);
    ((const Script *)context->variant->data)->add(&sequence);
    sequence_close(&sequence);
}

static void plan_callbacks(Plan *plan) {
    static const Script scripts[] = {{"complete", call_when_complete}, {"each-status", call_at_each_status},
                                     {"afterwards", call_afterwards},  {"user-event", call_for_user_event},
                                     {"chain", call_in_a_chain},       {0}};
    plan_scripts(plan, scripts);
}

const Check runtime_callbacks = {
    .name = "runtime.callbacks",
    .description = "Each callback of an event comes once and not too early, also if it is set afterwards, "
                   "and may complete a user event.",
    .source = STIR_SOURCE,
    .from = PROFILE_DEEP,
    .unsupported = unless_c_1_2,
    .plan = plan_callbacks,
    .make = make_script,
};

static void plan_release(Plan *plan) {
    static const Script scripts[] = {{"user-event", release_user_events}, {"launch", release_launches}, {0}};
    plan_scripts(plan, scripts);
}

const Check runtime_release_in_callback = {
    .name = "runtime.release_in_callback",
    .description = "A callback may drop the last reference to its own event.",
    .source = STIR_SOURCE,
    .from = PROFILE_DEEP,
    .unsupported = unless_c_1_2,
    .plan = plan_release,
    .make = make_script,
};

static void plan_two_queues(Plan *plan) {
    static const Script scripts[] = {{"", order_two_queues}, {0}};
    plan_scripts(plan, scripts);
}

const Check runtime_two_queues = {
    .name = "runtime.two_queues",
    .description = "Launches and copies on two queues run in the order that their events give, and see each "
                   "other's results.",
    .source = STIR_SOURCE,
    .from = PROFILE_DEEP,
    .unsupported = unless_c_1_2,
    .plan = plan_two_queues,
    .make = make_script,
};

static void plan_out_of_order(Plan *plan) {
    static const Script scripts[] = {{"wait-lists", order_by_wait_lists},
                                     {"with-other-queue", order_with_other_queue},
                                     {"barriers", order_by_barriers},
                                     {"markers", order_by_markers},
                                     {0}};
    plan_scripts(plan, scripts);
}

const Check runtime_out_of_order = {
    .name = "runtime.out_of_order",
    .description = "An out-of-order queue keeps the order that wait lists, barriers and markers give.",
    .source = STIR_SOURCE,
    .needs = FEATURE_OUT_OF_ORDER_QUEUES,
    .from = PROFILE_DEEP,
    .plan = plan_out_of_order,
    .make = make_script,
};
