#include "report/c_case.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/case/build_method.h"
#include "report/c_data.h"
#include "report/c_memory.h"
#include "report/c_text.h"

enum { MAX_NAME = 24, LINE_WIDTH = 84 };

typedef struct {
    Text *out;
    const Case *test;
    TextList names; /* of the buffers' variables */
} Writer;

/* The suffix keeps the name from clashing with a keyword, macro or helper. */
static void add_name(Writer *writer, const Buffer *buffer) {
    char stem[MAX_NAME + 1];
    size_t length = 0;
    for (const char *at = buffer->name; *at && length < MAX_NAME - 1; at++)
        if (isascii(*at) && (isalpha(*at) || (length && isdigit(*at))))
            stem[length++] = (char)tolower(*at);
        else if (length && stem[length - 1] != '_')
            stem[length++] = '_';
    if (length && stem[length - 1] != '_')
        stem[length++] = '_';
    char *name = xasprintf("%.*sbuffer", (int)length, stem);
    if (!length || text_list_has(&writer->names, name)) {
        free(name);
        name = xasprintf("%.*sbuffer_%zu", (int)length, stem, buffer->number);
    }
    writer->names.items[writer->names.count++] = name;
}

static const char *name_of(const Writer *writer, const Buffer *buffer) {
    return writer->names.items[buffer->number];
}

static void add_buffer(const Writer *writer, const Buffer *buffer) {
    Text *out = writer->out;
    const char *name = name_of(writer, buffer);
    text_printf(out, "\n    Buffer %s = {.name = ", name);
    c_add_string(out, buffer->name);
    text_printf(out, ", .kind = '%c', .size = %zu, .count = %zu%s};\n",
                type_is_float(buffer->type)    ? 'f'
                : type_is_signed(buffer->type) ? 'i'
                                               : 'u',
                type_size(buffer->type), buffer->count, buffer->guarded ? ", .guard = guard_size()" : "");
    char *array = xasprintf("%s.initial", name);
    c_add_array(out, array, name, buffer, &buffer->initial, (Stretch){0, buffer->count});
    free(array);
    c_add_creation(out, &writer->names, buffer);
}

static void add_sizes(Text *out, const char *member, const uint64_t *sizes, unsigned dimensions) {
    text_printf(out, ", .%s = {", member);
    c_add_values(out, sizeof *sizes, sizes, dimensions);
    text_add(out, "}");
}

static void add_argument(const Writer *writer, const Argument *argument) {
    if (argument->kind == ARGUMENT_BUFFER) {
        c_add_buffer_argument(writer->out, &writer->names, argument->buffer);
    } else if (argument->kind == ARGUMENT_SAMPLER) {
        const Sampler *sampler = &argument->sampler;
        text_printf(writer->out, "SAMPLER(CL_%s, CL_ADDRESS_%s, CL_FILTER_%s)",
                    sampler->normalized ? "TRUE" : "FALSE", addressing_names[sampler->addressing],
                    sampler->linear ? "LINEAR" : "NEAREST");
    } else if (argument->kind == ARGUMENT_LOCAL) {
        text_printf(writer->out, "LOCAL(%zu)", argument->size);
    } else {
        size_t size = MIN(argument->size & -argument->size, 8);
        text_printf(writer->out, "VALUE(uint%zu_t, ", 8 * size);
        c_add_values(writer->out, size, argument->bytes, argument->size / size);
        text_add(writer->out, ")");
    }
}

static void add_launch(const Writer *writer, const Step *step) {
    Text *out = writer->out;
    const Range *range = &step->range;
    text_add(out, "    LAUNCH(");
    c_add_string(out, step->kernel);
    text_printf(out, ", ((Range){%u", range->dimensions);
    add_sizes(out, "global", range->global, range->dimensions);
    if (range->local[0])
        add_sizes(out, "local", range->local, range->dimensions);
    if (range->offset[0] || range->offset[1] || range->offset[2])
        add_sizes(out, "offset", range->offset, range->dimensions);
    text_add(out, step->argument_count ? "})" : "}), LOCAL(0)");
    for (size_t i = 0, line_start = 0; i < step->argument_count; i++) {
        bool wraps = !i || out->length - line_start > LINE_WIDTH;
        line_start = wraps ? out->length : line_start;
        text_add(out, wraps ? ",\n           " : ", ");
        add_argument(writer, &step->arguments[i]);
    }
    text_add(out, ");\n");
}

static void add_transfer(const Writer *writer, const Step *step) {
    c_add_transfer(writer->out, &writer->names, step);
}

static void add_fill(const Writer *writer, const Step *step) {
    c_add_fill(writer->out, &writer->names, step);
}

static void add_status(const Writer *writer, const Step *step) {
    text_printf(writer->out, "    store_status(&%s, %zu);\n", name_of(writer, step->transfer.to),
                step->transfer.to_offset);
}

static void add_callback(const Writer *writer, const Step *step) {
    static const char *const statuses[] = {"COMPLETE", "RUNNING", "SUBMITTED"};
    text_printf(writer->out, "    set_callback(CL_%s, %s, &%s, %zu);\n", statuses[step->called_at],
                step->releases ? "RELEASES" : "KEEPS", name_of(writer, step->transfer.to),
                step->transfer.to_offset);
}

/* Each has a function that writes it, or else is always the same statement. */
static const struct {
    void (*add)(const Writer *writer, const Step *step);
    const char *statement;
} step_kinds[STEP_KIND_COUNT] = {
    [STEP_LAUNCH] = {.add = add_launch},
    [STEP_TRANSFER] = {.add = add_transfer},
    [STEP_FILL] = {.add = add_fill},
    [STEP_MARKER] = {.statement = "CALL(clEnqueueMarkerWithWaitList, queue, EVENTS)"},
    [STEP_BARRIER] = {.statement = "CALL(clEnqueueBarrierWithWaitList, queue, EVENTS)"},
    [STEP_USER_EVENT] = {.statement = "create_user_event()"},
    [STEP_SIGNAL] = {.statement = "CALL(clSetUserEventStatus, waits[0], CL_COMPLETE)"},
    [STEP_WAIT] = {.statement = "CALL(clWaitForEvents, wait_count, waits)"},
    [STEP_STATUS] = {.add = add_status},
    [STEP_CALLBACK] = {.add = add_callback},
};

static void add_step_head(const Writer *writer, const Step *step, size_t number) {
    static const char *const queues[QUEUE_KIND_COUNT] = {"MAIN", "SECOND", "OUT_OF_ORDER"};
    text_printf(writer->out, "    begin_step(%zu, %s_QUEUE, %zu, (int[]){", number, queues[step->queue],
                step->wait_count);
    for (size_t i = 0; i < MAX(step->wait_count, 1); i++)
        text_printf(writer->out, "%s%zu", i ? ", " : "", step->waits[i]);
    text_add(writer->out, "});\n");
}

static void add_steps(const Writer *writer) {
    const Case *test = writer->test;
    bool uses_events = case_uses_events(test), has_callbacks = false;
    if (uses_events)
        text_printf(writer->out, "    events = allocate(%zu * sizeof *events);\n", test->step_count);
    for (size_t i = 0; i < test->step_count; i++) {
        const Step *step = test->steps[i];
        has_callbacks |= step->kind == STEP_CALLBACK;
        if (step->idle_ns)
            text_printf(writer->out, "    nanosleep(&(struct timespec){0, %" PRId64 "}, NULL);\n",
                        step->idle_ns);
        if (uses_events)
            add_step_head(writer, step, i);
        if (step_kinds[step->kind].add)
            step_kinds[step->kind].add(writer, step);
        else
            text_printf(writer->out, "    %s;\n", step_kinds[step->kind].statement);
        text_add(writer->out, uses_events ? "    end_step();\n" : "");
        if (step->unawaited && i + 1 < test->step_count)
            continue;
        text_add(writer->out, uses_events ? "    wait_for_queues();\n" : "    wait_for_device();\n");
        text_add(writer->out, has_callbacks ? "    wait_for_callbacks();\n" : "");
    }
}

static void add_printed(const Writer *writer, const Comparison *comparison) {
    text_add(writer->out, "    compare_printed(\"" PRINTED_MARK "\", (const char *[]){\n");
    for (size_t i = 0; i < comparison->lines.count; i++) {
        text_add(writer->out, "        ");
        c_add_string(writer->out, comparison->lines.items[i]);
        text_add(writer->out, ",\n");
    }
    text_printf(writer->out, "        NULL}, %zu);\n", comparison->lines.count);
}

static void add_wording(const Writer *writer, const Comparison *comparison, const char *variable) {
    Text *out = writer->out;
    size_t items = comparison_items(comparison), first = comparison->first / items;
    size_t last = (comparison->first + comparison_length(comparison) - 1) / items;
    if (comparison->field_count) {
        text_printf(out, "    %s.fields = (const char *const[]){", variable);
        for (size_t field = first; field <= last; field++) {
            text_add(out, first == last ? "" : field == first ? "\n        " : ",\n        ");
            c_add_string(out, comparison->fields[field]);
        }
        text_add(out, "};\n");
    }
    for (size_t i = 0; i < MAX_OPERANDS && comparison->operands[i] && comparison->operands[i]->initial.kind;
         i++)
        text_printf(out, "    %s.operands[%zu] = &%s;\n", variable, i,
                    name_of(writer, comparison->operands[i]));
}

static void add_elements(const Writer *writer, const Comparison *comparison, size_t number) {
    const char *name = name_of(writer, comparison->buffer);
    char *variable = number ? xasprintf("expected_%zu", number + 1) : xstrdup("expected");
    Stretch kept = {comparison->first, comparison_length(comparison)};
    text_printf(writer->out, "    Expected %s = {.first = %zu, .count = %zu, .field_size = %zu%s};\n",
                variable, kept.first, kept.count, comparison_items(comparison),
                comparison->partial ? ", .partial = true" : "");
    if (comparison->ignored_bits)
        text_printf(writer->out, "    %s.ignored_bits = 0x%" PRIx64 ";\n", variable,
                    comparison->ignored_bits);
    const struct {
        const char *member;
        const Data *data;
    } bounds[] = {{"lowest", &comparison->expected},
                  {"highest", &comparison->upper},
                  {"or_lowest", &comparison->other_lower},
                  {"or_highest", &comparison->other_upper}};
    /* From 1 to 0 is the empty interval of elements that have no second one. */
    size_t count = COUNT_OF(bounds) / 2;
    for (size_t i = kept.first; comparison->other_lower.kind && i < kept.first + kept.count; i++)
        if (data_element(&comparison->other_lower, comparison->buffer->type, i) != 1 ||
            data_element(&comparison->other_upper, comparison->buffer->type, i) != 0)
            count = COUNT_OF(bounds);
    for (size_t i = 0; i < count; i++) {
        char *array = xasprintf("%s.%s", variable, bounds[i].member);
        c_add_array(writer->out, array, name, comparison->buffer, bounds[i].data, kept);
        free(array);
    }
    add_wording(writer, comparison, variable);
    text_printf(writer->out, "    compare(&%s, &%s);\n", name, variable);
    free(variable);
}

static void add_streams(const Writer *writer, const Comparison *comparison, size_t number) {
    const Streams *streams = comparison->streams;
    const char *name = name_of(writer, comparison->buffer);
    text_printf(writer->out, "    Streams streams_%zu = {%zu, %zu, %zu, .operations = (const char *const[]){",
                number + 1, streams->items, streams->witnesses, streams->field_count);
    for (size_t i = 0; i < streams->field_count; i++) {
        text_add(writer->out, i ? ",\n        " : "\n        ");
        c_add_string(writer->out, streams->fields[i]);
    }
    text_add(writer->out, "}};\n");
    char *array = xasprintf("streams_%zu.expected", number + 1);
    c_add_array(writer->out, array, name, comparison->buffer, &comparison->expected,
                (Stretch){0, streams_record_words(streams)});
    free(array);
    text_printf(writer->out, "    compare_streams(&%s, &streams_%zu);\n", name, number + 1);
}

static void add_comparison(const Writer *writer, const Comparison *comparison, size_t number) {
    text_add(writer->out, "\n");
    if (comparison->kind == COMPARE_TALLY)
        text_printf(writer->out, "    compare_tally(&%s, %" PRIu64 "u, 0x%" PRIx64 ");\n",
                    name_of(writer, comparison->buffer), comparison->partial ? 0 : comparison->tally_count,
                    comparison->tally_planted_bits);
    else if (comparison->kind == COMPARE_STREAMS)
        add_streams(writer, comparison, number);
    else
        add_elements(writer, comparison, number);
}

/* A case prints in one stream, so it has one such comparison at most. */
static const Comparison *find_printed(const Case *test) {
    for (size_t i = 0; i < test->comparison_count; i++)
        if (test->comparisons[i]->kind == COMPARE_PRINTED)
            return test->comparisons[i];
    return NULL;
}

static void add_build(Text *out, const Case *test) {
    static const char *const calls[BUILD_METHOD_COUNT] = {
        [BUILD_FROM_SOURCE] = "build(",
        [BUILD_RELOADED] = "build_from_binary(",
        [BUILD_LINKED] = "build_in_parts(AS_OBJECTS, ",
        [BUILD_LINKED_LIBRARY] = "build_in_parts(AS_LIBRARY, ",
        [BUILD_LINKED_HEADER] = "build_in_parts(AS_HEADER, ",
        [BUILD_LINKED_RELOADED] = "build_in_parts(AS_BINARIES, ",
        [BUILD_SPIRV] = ("build_from_spirv(\"" SPIRV_MARK "\", "),
    };
    text_printf(out, "    enter(\"build\");\n    %s%s);\n    enter(\"run\");\n",
                calls[build_method_of(test->options)],
                test->shared_source ? "shares_program ? shared_source : source" : "source");
}

void c_add_case(Text *out, const Case *test) {
    Writer writer = {.out = out, .test = test, .names.items = xcalloc(test->buffer_count, sizeof(char *))};
    const Comparison *printed = find_printed(test);
    if (*test->source)
        add_build(out, test);
    else if (!test->step_count)
        text_add(out, "    /* Opening the device is all that it takes. */\n");
    if (strstr(test->source, HOPPER_MARK))
        text_add(out, "    rebuild_for_hopper(\"" HOPPER_MARK "\");\n");
    for (size_t i = 0; i < test->buffer_count; i++) {
        add_name(&writer, test->buffers[i]);
        add_buffer(&writer, test->buffers[i]);
    }
    text_add(out, printed ? "\n    capture_printed();\n" : test->step_count ? "\n" : "");
    add_steps(&writer);
    if (printed)
        add_printed(&writer, printed);
    for (size_t i = 0; i < test->comparison_count; i++)
        if (test->comparisons[i]->kind != COMPARE_PRINTED)
            add_comparison(&writer, test->comparisons[i], i);
    for (size_t i = 0; i < test->buffer_count; i++)
        if (test->buffers[i]->guarded)
            text_printf(out, "    compare_guards(&%s);\n", name_of(&writer, test->buffers[i]));
    text_list_clear(&writer.names);
}
