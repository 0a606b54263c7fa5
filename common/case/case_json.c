#include "common/case/case_json.h"

#include <stdlib.h>

#include "common/case/data_json.h"

const char *const origin_names[] = {"written", "copied", "lent", "allocated"};
const char *const buffer_kind_names[] = {"plain",    "part",       "image",     "coarse_svm",
                                         "fine_svm", "atomic_svm", "system_svm"};
const char *const queue_names[] = {"main", "second", "out_of_order"};
const char *const step_kind_names[] = {"launch",     "transfer", "fill", "marker", "barrier",
                                       "user_event", "signal",   "wait", "status", "callback"};
const char *const comparison_kind_names[] = {"exact", "interval", "tally", "printed", "streams"};

/* What is zero, false or absent is left out. */

static void set_size(json_t *json, const char *key, size_t size) {
    if (size)
        json_object_set_new(json, key, json_integer((json_int_t)size));
}

static void set_flag(json_t *json, const char *key, bool flag) {
    if (flag)
        json_object_set_new(json, key, json_true());
}

static void set_text(json_t *json, const char *key, const char *text) {
    if (text)
        json_object_set_new(json, key, json_text(text));
}

static void set_buffer(json_t *json, const char *key, const Buffer *buffer) {
    if (buffer)
        json_object_set_new(json, key, json_integer((json_int_t)buffer->number));
}

static json_t *bytes_to_json(const void *bytes, size_t size) {
    Text digits = {0};
    for (size_t i = 0; i < size; i++)
        text_printf(&digits, "%02x", ((const uint8_t *)bytes)[i]);
    json_t *json = json_string(size ? digits.bytes : "");
    free(digits.bytes);
    return json;
}

static json_t *image_to_json(const Image *image) {
    json_t *json =
        json_pack("{ss ss ss ss}", "shape", image_shape_names[image->shape], "channel_order",
                  channel_order_names[image->format.order], "channel_type",
                  channel_type_names[image->format.type], "access", image_access_names[image->access]);
    set_size(json, "width", image->size[0]);
    set_size(json, "height", image->size[1]);
    set_size(json, "depth", image->size[2]);
    set_size(json, "row_padding", image->row_padding);
    set_size(json, "slice_padding", image->slice_padding);
    return json;
}

static json_t *buffer_to_json(const Buffer *buffer) {
    json_t *json = json_pack("{so ss sI so}", "name", json_text(buffer->name), "type",
                             type_name(buffer->type), "count", (json_int_t)buffer->count, "initial",
                             data_to_json(&buffer->initial, buffer->type, 0, buffer->count));
    set_text(json, "origin", buffer->origin == ORIGIN_WRITTEN ? NULL : origin_names[buffer->origin]);
    set_flag(json, "guarded", buffer->guarded);
    set_flag(json, "on_host", buffer->on_host);
    set_flag(json, "pinned", buffer->pinned);
    set_text(json, "kind", buffer->kind == BUFFER_PLAIN ? NULL : buffer_kind_names[buffer->kind]);
    set_buffer(json, "parent", buffer->parent);
    set_size(json, "parent_offset", buffer->parent_offset);
    set_buffer(json, "points_into", buffer->points_into);
    if (buffer->kind == BUFFER_IMAGE)
        json_object_set_new(json, "image", image_to_json(&buffer->image));
    return json;
}

static void set_sizes(json_t *json, const char *key, const uint64_t *sizes, unsigned dimensions) {
    json_t *list = json_array();
    for (unsigned d = 0; d < dimensions; d++)
        json_array_append_new(list, json_hex(sizes[d]));
    json_object_set_new(json, key, list);
}

static json_t *argument_to_json(const Argument *argument) {
    if (argument->kind == ARGUMENT_VALUE)
        return json_pack("{so}", "value", bytes_to_json(argument->bytes, argument->size));
    if (argument->kind == ARGUMENT_SAMPLER)
        return json_pack("{ss sb sb}", "addressing", addressing_names[argument->sampler.addressing],
                         "normalized", argument->sampler.normalized, "linear", argument->sampler.linear);
    if (argument->kind == ARGUMENT_LOCAL)
        return json_pack("{sI}", "local", (json_int_t)argument->size);
    return json_pack("{sI}", "buffer", (json_int_t)argument->buffer->number);
}

static void set_launch(json_t *json, const Step *step) {
    const Range *range = &step->range;
    set_text(json, "kernel", step->kernel);
    set_sizes(json, "global", range->global, range->dimensions);
    if (range->local[0])
        set_sizes(json, "local", range->local, range->dimensions);
    if (range->offset[0] || range->offset[1] || range->offset[2])
        set_sizes(json, "offset", range->offset, range->dimensions);
    json_t *arguments = json_array();
    for (size_t i = 0; i < step->argument_count; i++)
        json_array_append_new(arguments, argument_to_json(&step->arguments[i]));
    json_object_set_new(json, "arguments", arguments);
}

static void set_transfer(json_t *json, const Transfer *moved) {
    set_buffer(json, "from", moved->from);
    set_buffer(json, "to", moved->to);
    set_size(json, "from_offset", moved->from_offset);
    set_size(json, "to_offset", moved->to_offset);
    set_size(json, "size", moved->size);
    set_flag(json, "mapped", moved->mapped);
    set_flag(json, "discards", moved->discards);
    set_flag(json, "adds", moved->adds);
    set_size(json, "rows", moved->rows);
    set_size(json, "from_pitch", moved->from_pitch);
    set_size(json, "to_pitch", moved->to_pitch);
    set_size(json, "slices", moved->slices);
    set_size(json, "from_height", moved->from_height);
    set_size(json, "to_height", moved->to_height);
}

static void set_order(json_t *json, const Step *step) {
    json_t *waits = json_array();
    for (size_t i = 0; i < step->wait_count; i++)
        json_array_append_new(waits, json_integer((json_int_t)step->waits[i]));
    if (step->wait_count)
        json_object_set(json, "waits", waits);
    json_decref(waits);
    set_text(json, "queue", step->queue == QUEUE_MAIN ? NULL : queue_names[step->queue]);
    set_size(json, "called_at", step->called_at);
    set_flag(json, "releases", step->releases);
}

static json_t *step_to_json(const Step *step) {
    json_t *json = json_pack("{ss}", "kind", step_kind_names[step->kind]);
    if (step->kind == STEP_LAUNCH)
        set_launch(json, step);
    else
        set_transfer(json, &step->transfer);
    if (step->kind == STEP_FILL)
        json_object_set_new(json, "pattern", bytes_to_json(step->pattern, step->pattern_size));
    set_size(json, "idle_ns", (size_t)step->idle_ns);
    set_flag(json, "unawaited", step->unawaited);
    set_order(json, step);
    return json;
}

static void set_expected(json_t *json, const char *key, const Comparison *comparison, const Data *data) {
    if (data->kind != DATA_NONE)
        json_object_set_new(
            json, key,
            data_to_json(data, comparison->buffer->type, comparison->first, comparison_length(comparison)));
}

static void set_wording(json_t *json, const Comparison *comparison) {
    json_t *fields = json_array(), *operands = json_array();
    for (size_t i = 0; i < comparison->field_count; i++)
        json_array_append_new(fields, json_text(comparison->fields[i]));
    for (size_t i = 0; i < MAX_OPERANDS && comparison->operands[i]; i++)
        json_array_append_new(operands, json_integer((json_int_t)comparison->operands[i]->number));
    if (json_array_size(fields))
        json_object_set(json, "fields", fields);
    if (json_array_size(operands))
        json_object_set(json, "operands", operands);
    set_text(json, "hint", comparison->hint);
    json_decref(fields);
    json_decref(operands);
}

static void set_streams(json_t *json, const Comparison *comparison) {
    const Streams *streams = comparison->streams;
    json_t *operations = json_array();
    for (size_t i = 0; i < streams->field_count; i++)
        json_array_append_new(operations, json_text(streams->fields[i]));
    json_object_set_new(json, "operations", operations);
    set_size(json, "items", streams->items);
    set_size(json, "witnesses", streams->witnesses);
    set_size(json, "stream_steps", streams->steps);
    set_size(json, "results_per_step", streams->results_per_step);
    if (comparison->expected.kind != DATA_NONE)
        json_object_set_new(
            json, "expected",
            data_to_json(&comparison->expected, comparison->buffer->type, 0, streams_record_words(streams)));
}

static json_t *comparison_to_json(const Comparison *comparison) {
    json_t *json = json_pack("{ss}", "kind", comparison_kind_names[comparison->kind]);
    set_buffer(json, "buffer", comparison->buffer);
    if (comparison->kind == COMPARE_PRINTED) {
        json_object_set_new(json, "lines", json_text_list(&comparison->lines));
    } else if (comparison->kind == COMPARE_STREAMS) {
        set_streams(json, comparison);
    } else if (comparison->kind == COMPARE_TALLY) {
        json_object_set_new(json, "compared", json_hex(comparison->tally_count));
        json_object_set_new(json, "planted_bits", json_hex(comparison->tally_planted_bits));
    } else {
        set_size(json, "first", comparison->first);
        set_size(json, "count", comparison->count);
        set_size(json, "ignored_bits", comparison->ignored_bits);
        set_expected(json, "expected", comparison, &comparison->expected);
        set_expected(json, "upper", comparison, &comparison->upper);
        set_expected(json, "other_lower", comparison, &comparison->other_lower);
        set_expected(json, "other_upper", comparison, &comparison->other_upper);
    }
    set_flag(json, "partial", comparison->partial);
    set_wording(json, comparison);
    return json;
}

json_t *case_to_json(const Case *test) {
    json_t *buffers = json_array(), *steps = json_array(), *comparisons = json_array();
    for (size_t i = 0; i < test->buffer_count; i++)
        json_array_append_new(buffers, buffer_to_json(test->buffers[i]));
    for (size_t i = 0; i < test->step_count; i++)
        json_array_append_new(steps, step_to_json(test->steps[i]));
    for (size_t i = 0; i < test->comparison_count; i++)
        json_array_append_new(comparisons, comparison_to_json(test->comparisons[i]));
    json_t *json = json_pack("{so so so so so}", "source", json_text(test->source ? test->source : ""),
                             "options", json_text(test->options ? test->options : ""), "buffers", buffers,
                             "steps", steps, "comparisons", comparisons);
    set_text(json, "shared_source", test->shared_source);
    set_text(json, "shared_suffix", test->shared_suffix);
    set_flag(json, "may_be_refused", test->may_be_refused);
    return json;
}
