/* Implements case_from_json. A stored case may be damaged, so every member is validated. */
#include <string.h>
#include <sys/param.h>

#include "common/case/case_json.h"
#include "common/case/data_json.h"
#include "common/case/tally.h"
#include "common/case/validity.h"
#include "common/util/clock.h"
#include "common/util/random.h"

/* Sums and products of sizes are checked for overflow wherever this limit does not rule it out. */
#define MAX_SIZE (INT64_C(1) << 48)
#define MAX_PLAIN_BYTES ((size_t)512 << 20)

typedef struct {
    Case *test;
    size_t plain_bytes;
    const char *bad_key; /* the first member that made no sense */
} CaseReader;

static bool require(CaseReader *reader, bool holds, const char *key) {
    if (!holds && !reader->bad_key)
        reader->bad_key = key;
    return holds;
}

static const char *own_text(CaseReader *reader, const json_t *text, const char *key) {
    return require(reader, json_is_string(text), key) ? case_text(reader->test, "%s", json_string_value(text))
                                                      : "";
}

static const char *read_text(CaseReader *reader, const json_t *json, const char *key) {
    return own_text(reader, json_object_get(json, key), key);
}

static const char *read_optional_text(CaseReader *reader, const json_t *json, const char *key) {
    return json_object_get(json, key) ? read_text(reader, json, key) : NULL;
}

static bool read_flag(const json_t *json, const char *key) {
    return json_is_true(json_object_get(json, key));
}

static size_t read_size(CaseReader *reader, const json_t *json, const char *key) {
    int64_t size = json_get_integer(json, key, json_object_get(json, key) ? -1 : 0);
    return require(reader, size >= 0 && size <= MAX_SIZE, key) ? (size_t)size : 0;
}

static uint64_t read_bits(CaseReader *reader, const json_t *text, const char *key) {
    uint64_t bits = 0;
    Problem ignored;
    require(reader, json_is_string(text) && random_parse_seed(json_string_value(text), &bits, &ignored), key);
    return bits;
}

static const json_t *read_list(CaseReader *reader, const json_t *json, const char *key) {
    const json_t *list = json_object_get(json, key);
    require(reader, !list || json_is_array(list), key);
    return list;
}

static unsigned read_choice(CaseReader *reader, const json_t *json, const char *key, const char *const *names,
                            size_t count) {
    for (unsigned i = 0; i < count; i++)
        if (text_equal(json_get_text(json, key), names[i]))
            return i;
    return require(reader, false, key);
}

static const Buffer *find_buffer(CaseReader *reader, const json_t *number, const char *key) {
    size_t index = json_is_integer(number) ? (size_t)json_integer_value(number) : SIZE_MAX;
    return require(reader, index < reader->test->buffer_count, key) ? reader->test->buffers[index] : NULL;
}

static const Buffer *read_optional_buffer(CaseReader *reader, const json_t *json, const char *key) {
    return json_object_get(json, key) ? find_buffer(reader, json_object_get(json, key), key) : NULL;
}

/* The first choice, if the member is absent. */
static unsigned read_optional_choice(CaseReader *reader, const json_t *json, const char *key,
                                     const char *const *names, size_t count) {
    return json_object_get(json, key) ? read_choice(reader, json, key, names, count) : 0;
}

static const void *read_bytes(CaseReader *reader, const json_t *json, const char *key, size_t *size) {
    static const char hex[] = "0123456789abcdef";
    const char *digits = json_get_text_or_empty(json, key);
    size_t length = strspn(digits, hex);
    require(reader, length && length % 2 == 0 && !digits[length], key);
    *size = length / 2;
    uint8_t *bytes = case_alloc(reader->test, *size, 1);
    for (size_t i = 0; i < 2 * *size; i++)
        bytes[i / 2] = (uint8_t)(bytes[i / 2] << 4 | (strchr(hex, digits[i]) - hex));
    return bytes;
}

static Data read_data(CaseReader *reader, const json_t *json, const char *key, const Buffer *buffer,
                      Stretch kept) {
    const json_t *member = json_object_get(json, key);
    Data data = {.kind = DATA_NONE};
    void *room = NULL;
    if (data_json_has_bytes(member)) {
        reader->plain_bytes += buffer->count * type_size(buffer->type);
        if (!require(reader, reader->plain_bytes <= MAX_PLAIN_BYTES, "count"))
            return data;
        room = case_alloc(reader->test, buffer->count, type_size(buffer->type));
    }
    require(reader, data_from_json(member, buffer->type, kept.first, kept.count, room, &data), key);
    return data;
}

static Image read_image(CaseReader *reader, const json_t *json) {
    return (Image){
        .shape = read_choice(reader, json, "shape", image_shape_names, IMAGE_SHAPE_COUNT),
        .format = {read_choice(reader, json, "channel_order", channel_order_names, ORDER_COUNT),
                   read_choice(reader, json, "channel_type", channel_type_names, CHANNEL_TYPE_COUNT)},
        .access = read_choice(reader, json, "access", image_access_names, ACCESS_COUNT),
        .size = {read_size(reader, json, "width"), read_size(reader, json, "height"),
                 read_size(reader, json, "depth")},
        .row_padding = read_size(reader, json, "row_padding"),
        .slice_padding = read_size(reader, json, "slice_padding")};
}

static void read_buffer(CaseReader *reader, const json_t *json) {
    const char *type_names[TYPE_COUNT];
    for (Type type = 0; type < TYPE_COUNT; type++)
        type_names[type] = type_name(type);
    Buffer *buffer = case_scratch(reader->test, read_text(reader, json, "name"),
                                  read_choice(reader, json, "type", type_names, TYPE_COUNT),
                                  read_size(reader, json, "count"));
    require(reader, buffer->count, "count");
    buffer->initial = read_data(reader, json, "initial", buffer, (Stretch){0, buffer->count});
    buffer->origin = read_optional_choice(reader, json, "origin", origin_names, COUNT_OF(origin_names));
    buffer->guarded = read_flag(json, "guarded");
    buffer->on_host = read_flag(json, "on_host");
    buffer->pinned = read_flag(json, "pinned");
    buffer->kind = read_optional_choice(reader, json, "kind", buffer_kind_names, BUFFER_KIND_COUNT);
    buffer->parent = read_optional_buffer(reader, json, "parent");
    buffer->parent_offset = read_size(reader, json, "parent_offset");
    buffer->points_into = read_optional_buffer(reader, json, "points_into");
    if (buffer->kind == BUFFER_IMAGE)
        buffer->image = read_image(reader, json_object_get(json, "image"));
    if (!reader->bad_key)
        reader->bad_key = buffer_flaw(buffer);
}

static void read_sizes(CaseReader *reader, const json_t *json, const char *key, unsigned dimensions,
                       uint64_t *sizes) {
    const json_t *list = json_object_get(json, key);
    if (list && require(reader, json_array_size(list) == dimensions, key))
        for (unsigned d = 0; d < dimensions; d++)
            sizes[d] = read_bits(reader, json_array_get(list, d), key);
}

static Argument read_argument(CaseReader *reader, const json_t *json) {
    if (json_object_get(json, "addressing"))
        return ARG_SAMPLER(
            ((Sampler){read_choice(reader, json, "addressing", addressing_names, ADDRESSING_COUNT),
                       read_flag(json, "normalized"), read_flag(json, "linear")}));
    if (json_object_get(json, "local"))
        return ARG_LOCAL(read_size(reader, json, "local"));
    if (json_object_get(json, "buffer")) {
        const Buffer *buffer = find_buffer(reader, json_object_get(json, "buffer"), "buffer");
        require(reader, buffer && !buffer->on_host, "buffer");
        return ARG_BUFFER(buffer);
    }
    Argument argument = {.kind = ARGUMENT_VALUE};
    argument.bytes = read_bytes(reader, json, "value", &argument.size);
    return argument;
}

static Step *read_launch(CaseReader *reader, const json_t *json) {
    Range range = range_1d(1, 0);
    size_t dimensions = json_array_size(json_object_get(json, "global"));
    if (require(reader, dimensions >= 1 && dimensions <= 3, "global"))
        range.dimensions = (unsigned)dimensions;
    read_sizes(reader, json, "global", range.dimensions, range.global);
    read_sizes(reader, json, "local", range.dimensions, range.local);
    read_sizes(reader, json, "offset", range.dimensions, range.offset);
    const json_t *list = read_list(reader, json, "arguments");
    Argument *arguments = case_alloc(reader->test, json_array_size(list), sizeof *arguments);
    for (size_t i = 0; i < json_array_size(list); i++)
        arguments[i] = read_argument(reader, json_array_get(list, i));
    return case_launch_with(reader->test, read_text(reader, json, "kernel"), range, arguments,
                            json_array_size(list));
}

static Transfer read_transfer(CaseReader *reader, const json_t *json) {
    return (Transfer){.from = read_optional_buffer(reader, json, "from"),
                      .to = read_optional_buffer(reader, json, "to"),
                      .from_offset = read_size(reader, json, "from_offset"),
                      .to_offset = read_size(reader, json, "to_offset"),
                      .size = read_size(reader, json, "size"),
                      .mapped = read_flag(json, "mapped"),
                      .discards = read_flag(json, "discards"),
                      .adds = read_flag(json, "adds"),
                      .rows = read_size(reader, json, "rows"),
                      .from_pitch = read_size(reader, json, "from_pitch"),
                      .to_pitch = read_size(reader, json, "to_pitch"),
                      .slices = read_size(reader, json, "slices"),
                      .from_height = read_size(reader, json, "from_height"),
                      .to_height = read_size(reader, json, "to_height")};
}

static void read_order(CaseReader *reader, const json_t *json, Step *step) {
    const json_t *waits = read_list(reader, json, "waits");
    for (size_t i = 0; i < json_array_size(waits) && require(reader, i < MAX_WAITS, "waits"); i++) {
        require(reader, json_is_integer(json_array_get(waits, i)), "waits");
        step->waits[step->wait_count++] = (size_t)json_integer_value(json_array_get(waits, i));
    }
    step->queue = read_optional_choice(reader, json, "queue", queue_names, QUEUE_KIND_COUNT);
    size_t called_at = read_size(reader, json, "called_at");
    if (require(reader, called_at <= STATUS_SUBMITTED, "called_at"))
        step->called_at = (EventStatus)called_at;
    step->releases = read_flag(json, "releases");
}

static void read_step(CaseReader *reader, const json_t *json) {
    StepKind kind = read_choice(reader, json, "kind", step_kind_names, COUNT_OF(step_kind_names));
    Step *step = kind == STEP_LAUNCH ? read_launch(reader, json)
                                     : case_transfer(reader->test, read_transfer(reader, json));
    step->kind = kind;
    if (kind == STEP_FILL)
        step->pattern = read_bytes(reader, json, "pattern", &step->pattern_size);
    step->unawaited = read_flag(json, "unawaited");
    step->idle_ns = (int64_t)read_size(reader, json, "idle_ns");
    require(reader, step->idle_ns < NS_PER_SECOND, "idle_ns");
    read_order(reader, json, step);
    if (!reader->bad_key)
        reader->bad_key = step_flaw(reader->test, step);
}

static void read_wording(CaseReader *reader, const json_t *json, Comparison *comparison) {
    const json_t *fields = read_list(reader, json, "fields"), *operands = read_list(reader, json, "operands");
    const char **names = case_alloc(reader->test, json_array_size(fields), sizeof(const char *));
    for (size_t i = 0; i < json_array_size(fields); i++)
        names[i] = own_text(reader, json_array_get(fields, i), "fields");
    expect_fields(comparison, names, json_array_size(fields));
    require(reader, comparison->buffer->count % MAX(comparison->field_count, 1) == 0, "fields");
    for (size_t i = 0; i < json_array_size(operands) && require(reader, i < MAX_OPERANDS, "operands"); i++)
        comparison->operands[i] = find_buffer(reader, json_array_get(operands, i), "operands");
}

static void read_expected(CaseReader *reader, const json_t *json, Comparison *comparison) {
    const Buffer *buffer = comparison->buffer;
    comparison->first = read_size(reader, json, "first");
    comparison->count = read_size(reader, json, "count");
    comparison->ignored_bits = read_size(reader, json, "ignored_bits");
    Stretch kept = {comparison->first, comparison_length(comparison)};
    if (!require(reader, kept.first + kept.count <= buffer->count, "first"))
        return;
    require(reader, !comparison->partial || buffer->initial.kind != DATA_NONE, "partial");
    comparison->expected = read_data(reader, json, "expected", buffer, kept);
    require(reader, comparison->expected.kind != DATA_NONE, "expected");
    if (comparison->kind == COMPARE_EXACT)
        return;
    comparison->upper = read_data(reader, json, "upper", buffer, kept);
    require(reader, comparison->upper.kind != DATA_NONE, "upper");
    comparison->other_lower = read_data(reader, json, "other_lower", buffer, kept);
    comparison->other_upper = read_data(reader, json, "other_upper", buffer, kept);
    require(reader,
            (comparison->other_lower.kind == DATA_NONE) == (comparison->other_upper.kind == DATA_NONE),
            "other_upper");
}

static void read_streams(CaseReader *reader, const json_t *json, Comparison *comparison) {
    enum { MAX_FACTOR = 1 << 16 };
    const Buffer *buffer = comparison->buffer;
    const json_t *operations = read_list(reader, json, "operations");
    const char **names = case_alloc(reader->test, json_array_size(operations), sizeof(const char *));
    for (size_t i = 0; i < json_array_size(operations); i++)
        names[i] = own_text(reader, json_array_get(operations, i), "operations");
    Streams streams = {.fields = names,
                       .field_count = json_array_size(operations),
                       .items = read_size(reader, json, "items"),
                       .witnesses = read_size(reader, json, "witnesses"),
                       .steps = read_size(reader, json, "stream_steps"),
                       .results_per_step = read_size(reader, json, "results_per_step")};
    comparison->streams = case_copy(reader->test, &streams, sizeof streams);
    const size_t factors[] = {streams.field_count, streams.items, streams.witnesses,
                              streams.results_per_step};
    for (size_t i = 0; i < COUNT_OF(factors); i++)
        if (!require(reader, factors[i] && factors[i] < MAX_FACTOR, "items"))
            return;
    size_t words = streams_record_words(&streams);
    require(reader, streams.steps <= UINT32_MAX, "stream_steps");
    if (require(reader,
                (buffer->type == TYPE_UINT || buffer->type == TYPE_ULONG) && buffer->count &&
                    buffer->count % (words * streams.witnesses) == 0,
                "buffer") &&
        json_object_get(json, "expected")) {
        Data expected = read_data(reader, json, "expected", buffer, (Stretch){0, words});
        require(reader, expected.kind == DATA_BYTES, "expected");
        comparison->expected = expected;
    }
}

static void read_comparison(CaseReader *reader, const json_t *json) {
    Comparison *comparison = case_expect_data(reader->test, NULL, (Data){.kind = DATA_NONE});
    comparison->kind =
        read_choice(reader, json, "kind", comparison_kind_names, COUNT_OF(comparison_kind_names));
    comparison->hint = read_optional_text(reader, json, "hint");
    if (comparison->kind == COMPARE_PRINTED) {
        const json_t *lines = read_list(reader, json, "lines");
        for (size_t i = 0; i < json_array_size(lines); i++)
            text_list_add(&comparison->lines, own_text(reader, json_array_get(lines, i), "lines"));
        return;
    }
    const Buffer *buffer = comparison->buffer =
        find_buffer(reader, json_object_get(json, "buffer"), "buffer");
    if (!buffer)
        return;
    comparison->partial = read_flag(json, "partial");
    read_wording(reader, json, comparison);
    if (comparison->kind == COMPARE_STREAMS) {
        read_streams(reader, json, comparison);
        return;
    }
    if (comparison->kind != COMPARE_TALLY) {
        read_expected(reader, json, comparison);
        return;
    }
    comparison->tally_count = read_bits(reader, json_object_get(json, "compared"), "compared");
    comparison->tally_planted_bits = read_bits(reader, json_object_get(json, "planted_bits"), "planted_bits");
    require(reader, buffer->count * type_size(buffer->type) == sizeof(Tally), "buffer");
}

static bool read_all(CaseReader *reader, const json_t *json, const char *key,
                     void (*read)(CaseReader *reader, const json_t *json), Problem *problem) {
    const json_t *list = read_list(reader, json, key);
    if (reader->bad_key)
        return problem_set(problem, "the case is damaged: its '%s' is missing or invalid", reader->bad_key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        read(reader, json_array_get(list, i));
        if (reader->bad_key)
            return problem_set(problem, "the case is damaged: '%s' of %s[%zu] is missing or invalid",
                               reader->bad_key, key, i);
    }
    return true;
}

Case *case_from_json(const json_t *json, Problem *problem) {
    Case *test = case_new(NULL, NULL);
    CaseReader reader = {.test = test};
    test->source = read_text(&reader, json, "source");
    test->options = read_text(&reader, json, "options");
    test->shared_source = read_optional_text(&reader, json, "shared_source");
    test->shared_suffix = test->shared_source ? read_text(&reader, json, "shared_suffix") : NULL;
    test->may_be_refused = read_flag(json, "may_be_refused");
    if (read_all(&reader, json, "buffers", read_buffer, problem) &&
        read_all(&reader, json, "steps", read_step, problem) &&
        read_all(&reader, json, "comparisons", read_comparison, problem))
        return test;
    case_free(test);
    return NULL;
}
