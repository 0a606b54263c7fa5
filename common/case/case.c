#include "common/case/case.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/random.h"

Case *case_new(const char *source, const char *options) {
    Case *test = xcalloc(1, sizeof *test);
    test->source = source;
    test->options = options;
    return test;
}

void case_free(Case *test) {
    if (!test)
        return;
    for (size_t i = 0; i < test->comparison_count; i++)
        text_list_clear(&test->comparisons[i]->lines);
    for (size_t i = 0; i < test->block_count; i++)
        free(test->blocks[i]);
    free(test->blocks);
    free(test->buffers);
    free(test->steps);
    free(test->comparisons);
    free(test->models);
    free(test->metrics);
    free(test);
}

static void *own(Case *test, void *block) {
    *APPEND(test->blocks, test->block_count) = block;
    return block;
}

void *case_alloc(Case *test, size_t count, size_t size) {
    return own(test, xcalloc(count, size));
}

void *case_copy(Case *test, const void *bytes, size_t size) {
    return memcpy(own(test, xmalloc(size)), bytes, size);
}

const char *case_text(Case *test, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = own(test, xvasprintf(format, arguments));
    va_end(arguments);
    return text;
}

void case_skip(Case *test, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    test->skip_reason = own(test, xvasprintf(format, arguments));
    va_end(arguments);
}

bool case_compares(const Case *test, ComparisonKind kind) {
    for (size_t i = 0; i < test->comparison_count; i++)
        if (test->comparisons[i]->kind == kind)
            return true;
    return false;
}

void case_metric(Case *test, const char *name, double value, const char *unit) {
    *APPEND(test->metrics, test->metric_count) = (Metric){name, unit, value};
}

static Buffer *add_buffer(Case *test, Buffer buffer) {
    buffer.number = test->buffer_count;
    return *APPEND(test->buffers, test->buffer_count) = case_copy(test, &buffer, sizeof buffer);
}

Buffer *case_input(Case *test, const char *name, Type type, size_t count) {
    Data zeroed = {.kind = DATA_BYTES, .bytes = case_alloc(test, count, type_size(type))};
    return add_buffer(test, (Buffer){.name = name, .type = type, .count = count, .initial = zeroed});
}

Buffer *case_filled(Case *test, const char *name, Type type, size_t count, uint64_t bits) {
    Data fill = {.kind = DATA_FILL, .value = bits & type_mask(type)};
    return add_buffer(test,
                      (Buffer){.name = name, .type = type, .count = count, .initial = fill, .guarded = true});
}

Buffer *case_output(Case *test, const char *name, Type type, size_t count) {
    return case_filled(test, name, type, count, POISON);
}

Buffer *case_scratch(Case *test, const char *name, Type type, size_t count) {
    return add_buffer(test, (Buffer){.name = name, .type = type, .count = count});
}

Buffer *case_image(Case *test, const char *name, Image image) {
    Buffer *buffer = case_input(test, name, image_element_type(image.format),
                                image_pixels(&image) * image_pixel_elements(image.format));
    buffer->kind = BUFFER_IMAGE;
    buffer->image = image;
    if (image.access == ACCESS_WRITE_ONLY)
        memset(buffer->initial.bytes, (uint8_t)POISON, buffer_size(buffer));
    return buffer;
}

Buffer *case_part(Case *test, const char *name, const Buffer *parent, size_t offset, size_t count) {
    return add_buffer(test, (Buffer){.name = name,
                                     .type = parent->type,
                                     .count = count,
                                     .kind = BUFFER_PART,
                                     .parent = parent,
                                     .parent_offset = offset});
}

size_t buffer_size(const Buffer *buffer) {
    return buffer->count * type_size(buffer->type);
}

const Buffer *buffer_owner(const Buffer *buffer) {
    return buffer->parent ? buffer->parent : buffer;
}

void buffer_set(Buffer *buffer, size_t index, uint64_t bits) {
    type_store(buffer->type, buffer->initial.bytes, index, bits);
}

uint64_t buffer_get(const Buffer *buffer, size_t index) {
    return data_element(&buffer->initial, buffer->type, index);
}

static Step *add_step(Case *test, Step step) {
    return *APPEND(test->steps, test->step_count) = case_copy(test, &step, sizeof step);
}

Step *case_transfer(Case *test, Transfer transfer) {
    return add_step(test, (Step){.kind = STEP_TRANSFER, .transfer = transfer});
}

Step *case_fill(Case *test, const Buffer *to, size_t offset, size_t size, const void *pattern,
                size_t pattern_size) {
    return add_step(test, (Step){.kind = STEP_FILL,
                                 .transfer = {.to = to, .to_offset = offset, .size = size},
                                 .pattern = case_copy(test, pattern, pattern_size),
                                 .pattern_size = pattern_size});
}

Step *case_event_step(Case *test, StepKind kind, const Step *earlier) {
    Step *step = add_step(test, (Step){.kind = kind, .unawaited = true});
    if (earlier)
        step_wait_for(test, step, earlier);
    return step;
}

size_t step_number(const Case *test, const Step *step) {
    size_t number = 0;
    while (test->steps[number] != step)
        number++;
    return number;
}

void step_wait_for(const Case *test, Step *step, const Step *earlier) {
    step->waits[step->wait_count++] = step_number(test, earlier);
}

bool case_uses_events(const Case *test) {
    for (size_t i = 0; i < test->step_count; i++) {
        const Step *step = test->steps[i];
        if (step->kind > STEP_FILL || step->wait_count || step->queue != QUEUE_MAIN)
            return true;
    }
    return false;
}

Step *case_launch_with(Case *test, const char *kernel, Range range, const Argument *arguments, size_t count) {
    Step step = {.kind = STEP_LAUNCH, .kernel = kernel, .range = range, .argument_count = count};
    step.arguments = case_copy(test, arguments, count * sizeof *arguments);
    for (size_t i = 0; i < count; i++)
        if (arguments[i].kind == ARGUMENT_VALUE)
            step.arguments[i].bytes = case_copy(test, arguments[i].bytes, arguments[i].size);
    return add_step(test, step);
}

Comparison *case_expect_data(Case *test, const Buffer *buffer, Data expected) {
    Comparison comparison = {.kind = COMPARE_EXACT, .buffer = buffer, .expected = expected};
    return *APPEND(test->comparisons, test->comparison_count) =
               case_copy(test, &comparison, sizeof comparison);
}

static Data as_own_bytes(Case *test, const Buffer *buffer, const Data *data) {
    size_t size = buffer->count * type_size(buffer->type);
    void *bytes = own(test, xmalloc(size));
    const void *view = data_view(data, buffer->type, 0, buffer->count, bytes);
    if (view != bytes)
        memcpy(bytes, view, size);
    return (Data){.kind = DATA_BYTES, .bytes = bytes};
}

Comparison *case_expect(Case *test, const Buffer *buffer) {
    return case_expect_data(test, buffer, as_own_bytes(test, buffer, &buffer->initial));
}

Comparison *case_expect_printed(Case *test) {
    Comparison *comparison = case_expect_data(test, NULL, (Data){.kind = DATA_NONE});
    comparison->kind = COMPARE_PRINTED;
    return comparison;
}

void expect_value(Comparison *comparison, size_t index, uint64_t bits) {
    type_store(comparison->buffer->type, comparison->expected.bytes, index, bits);
    if (comparison->kind == COMPARE_INTERVAL)
        type_store(comparison->buffer->type, comparison->upper.bytes, index, bits);
}

static void widen_to_intervals(Case *test, Comparison *comparison) {
    if (comparison->kind == COMPARE_INTERVAL)
        return;
    comparison->kind = COMPARE_INTERVAL;
    comparison->upper = as_own_bytes(test, comparison->buffer, &comparison->expected);
}

void expect_between(Case *test, Comparison *comparison, size_t index, uint64_t lowest, uint64_t highest) {
    widen_to_intervals(test, comparison);
    type_store(comparison->buffer->type, comparison->expected.bytes, index, lowest);
    type_store(comparison->buffer->type, comparison->upper.bytes, index, highest);
}

void expect_or_between(Case *test, Comparison *comparison, size_t index, uint64_t lowest, uint64_t highest) {
    widen_to_intervals(test, comparison);
    if (comparison->other_lower.kind == DATA_NONE) {
        /* From 1 to 0 is empty in every type. */
        comparison->other_lower =
            as_own_bytes(test, comparison->buffer, &(Data){.kind = DATA_FILL, .value = 1});
        comparison->other_upper =
            as_own_bytes(test, comparison->buffer, &(Data){.kind = DATA_FILL, .value = 0});
    }
    type_store(comparison->buffer->type, comparison->other_lower.bytes, index, lowest);
    type_store(comparison->buffer->type, comparison->other_upper.bytes, index, highest);
}

void expect_anything(Case *test, Comparison *comparison, size_t index) {
    Type type = comparison->buffer->type;
    if (type_is_float(type)) {
        expect_between(test, comparison, index, type_from_double(type, -INFINITY),
                       type_from_double(type, INFINITY));
        expect_or_between(test, comparison, index, type_from_double(type, NAN), type_from_double(type, NAN));
    } else {
        expect_between(test, comparison, index, type_lowest(type), type_highest(type));
    }
}

void expect_fields(Comparison *comparison, const char *const *fields, size_t count) {
    comparison->fields = fields;
    comparison->field_count = count;
}

size_t comparison_items(const Comparison *comparison) {
    return comparison->buffer->count / (comparison->field_count ? comparison->field_count : 1);
}

size_t comparison_length(const Comparison *comparison) {
    return comparison->count ? comparison->count : comparison->buffer->count;
}

void case_model(Case *test, FaultModel model) {
    *APPEND(test->models, test->model_count) = model;
}

typedef struct {
    const Comparison *comparison;
    uint64_t *values;
} Prediction;

static bool was_predicted(const FaultModel *model, const Mismatch *mismatch) {
    const Prediction *prediction = model->context;
    return mismatch->comparison == prediction->comparison &&
           mismatch->actual ==
               (prediction->values[mismatch->index] & type_mask(mismatch->comparison->buffer->type));
}

uint64_t *case_predict(Case *test, const Comparison *comparison, const char *name, const char *meaning) {
    Prediction prediction = {comparison, case_alloc(test, comparison->buffer->count, sizeof(uint64_t))};
    case_model(test, (FaultModel){.name = name,
                                  .meaning = meaning,
                                  .explains = was_predicted,
                                  .context = case_copy(test, &prediction, sizeof prediction)});
    return prediction.values;
}

static uint64_t count_predicted(const FaultModel *model) {
    const Prediction *prediction = model->context;
    const Comparison *comparison = prediction->comparison;
    Type type = comparison->buffer->type;
    uint64_t count = 0;
    for (size_t i = 0; i < comparison->buffer->count; i++)
        count += (prediction->values[i] & type_mask(type)) != data_element(&comparison->expected, type, i);
    return count;
}

uint64_t *case_predict_all(Case *test, const Comparison *comparison, const char *name, const char *meaning) {
    uint64_t *values = case_predict(test, comparison, name, meaning);
    test->models[test->model_count - 1].expected_count = count_predicted;
    return values;
}

static uint64_t hash_argument(uint64_t hash, const Argument *argument) {
    const Sampler *sampler = &argument->sampler;
    if (argument->kind == ARGUMENT_SAMPLER)
        return hash_number(hash, 4u * sampler->addressing + 2u * sampler->normalized + sampler->linear);
    return argument->kind == ARGUMENT_VALUE
               ? hash_bytes(hash, argument->bytes, argument->size)
               : hash_number(hash,
                             argument->kind == ARGUMENT_BUFFER ? argument->buffer->number : argument->size);
}

static uint64_t hash_kind(uint64_t hash, const Buffer *buffer) {
    const Image *image = &buffer->image;
    const uint64_t numbers[] = {buffer->kind,        buffer->parent_offset, image->shape,
                                image->format.order, image->format.type,    image->size[0],
                                image->size[1],      image->row_padding,    image->slice_padding};
    return buffer->kind == BUFFER_PLAIN ? hash : hash_bytes(hash, numbers, sizeof numbers);
}

static uint64_t hash_step(uint64_t hash, const Step *step) {
    for (size_t i = 0; i < step->wait_count; i++)
        hash = hash_number(hash, step->waits[i]);
    if (step->kind != STEP_LAUNCH) {
        const Transfer *moved = &step->transfer;
        const uint64_t numbers[] = {moved->from_offset, moved->to_offset, moved->size, moved->rows,
                                    moved->slices};
        return hash_bytes(hash_bytes(hash, numbers, sizeof numbers), step->pattern, step->pattern_size);
    }
    hash = hash_text(hash, step->kernel);
    for (unsigned d = 0; d < step->range.dimensions; d++)
        hash = hash_number(hash_number(hash_number(hash, step->range.global[d]), step->range.local[d]),
                           step->range.offset[d]);
    for (size_t i = 0; i < step->argument_count; i++)
        hash = hash_argument(hash, &step->arguments[i]);
    return hash;
}

uint64_t case_digest(const Case *test) {
    uint64_t hash = hash_text(hash_text(0, test->source), test->options);
    for (size_t i = 0; i < test->buffer_count; i++) {
        const Buffer *buffer = test->buffers[i];
        hash = buffer->initial.kind == DATA_BYTES
                   ? hash_bytes(hash, buffer->initial.bytes, buffer->count * type_size(buffer->type))
                   : hash_number(hash_number(hash, buffer->count), buffer->initial.value);
        hash = hash_kind(hash, buffer);
    }
    for (size_t i = 0; i < test->step_count; i++)
        hash = hash_step(hash, test->steps[i]);
    return hash;
}

/* The first few and the last, which is as a rule the one whose results are compared. */
char *case_describe_launches(const Case *test) {
    enum { DESCRIBED = 4 };
    Text launches = {0};
    size_t count = 0, seen = 0;
    for (size_t i = 0; i < test->step_count; i++)
        count += test->steps[i]->kind == STEP_LAUNCH;
    for (size_t i = 0; i < test->step_count; i++) {
        if (test->steps[i]->kind != STEP_LAUNCH || (++seen >= DESCRIBED && seen < count))
            continue;
        if (seen > DESCRIBED)
            text_printf(&launches, "; %zu more", count - DESCRIBED);
        char *range = range_describe(&test->steps[i]->range);
        text_printf(&launches, "%s%s: %s", launches.length ? "; " : "", test->steps[i]->kernel, range);
        free(range);
    }
    return text_take(&launches);
}

Range range_1d(uint64_t global, uint64_t local) {
    return (Range){.dimensions = 1, .global = {global, 1, 1}, .local = {local, 1, 1}};
}

uint64_t range_items(const Range *range) {
    uint64_t items = 1;
    for (unsigned d = 0; d < range->dimensions; d++)
        items *= range->global[d];
    return items;
}

static void add_numbers(Text *text, const char *label, const uint64_t *numbers, unsigned count,
                        const char *separator) {
    for (unsigned d = 0; d < count; d++)
        text_printf(text, "%s%" PRIu64, d ? separator : label, numbers[d]);
}

char *range_describe(const Range *range) {
    Text text = {0};
    add_numbers(&text, "global ", range->global, range->dimensions, "x");
    if (range->local[0])
        add_numbers(&text, ", local ", range->local, range->dimensions, "x");
    else
        text_add(&text, ", local size chosen by the driver");
    if (range->offset[0] || range->offset[1] || range->offset[2])
        add_numbers(&text, ", offset ", range->offset, range->dimensions, ",");
    return text_take(&text);
}
