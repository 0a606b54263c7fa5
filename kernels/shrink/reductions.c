#include "kernels/shrink/reductions.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "kernels/shrink/prune_source.h"

static void relink(const Case *test, const Buffer **buffer) {
    if (*buffer)
        *buffer = test->buffers[(*buffer)->number];
}

static void copy_step(Case *test, const Step *original) {
    Step *step = *APPEND(test->steps, test->step_count) = case_copy(test, original, sizeof *original);
    step->rate = NULL;
    if (step->argument_count)
        step->arguments = case_copy(test, step->arguments, step->argument_count * sizeof(Argument));
    for (size_t i = 0; i < step->argument_count; i++)
        relink(test, &step->arguments[i].buffer);
    relink(test, &step->transfer.from);
    relink(test, &step->transfer.to);
}

static void copy_comparison(Case *test, const Comparison *original) {
    Comparison *comparison = case_expect_data(test, NULL, original->expected);
    *comparison = *original;
    comparison->lines = (TextList){0};
    for (size_t i = 0; i < original->lines.count; i++)
        text_list_add(&comparison->lines, original->lines.items[i]);
    relink(test, &comparison->buffer);
    for (size_t i = 0; i < MAX_OPERANDS; i++)
        relink(test, &comparison->operands[i]);
}

Case *cut_copy(const Case *original) {
    Case *test = case_new(original->source, original->options);
    test->may_be_refused = original->may_be_refused;
    for (size_t i = 0; i < original->buffer_count; i++) {
        Buffer *buffer = case_scratch(test, NULL, TYPE_UCHAR, 0);
        *buffer = *original->buffers[i];
        buffer->kept = NULL;
        relink(test, &buffer->parent);
        relink(test, &buffer->points_into);
    }
    for (size_t i = 0; i < original->step_count; i++)
        copy_step(test, original->steps[i]);
    for (size_t i = 0; i < original->comparison_count; i++)
        copy_comparison(test, original->comparisons[i]);
    return test;
}

static void mark(bool *used, const Buffer *buffer) {
    if (!buffer)
        return;
    used[buffer->number] = true;
    mark(used, buffer->parent);
    mark(used, buffer->points_into);
}

void cut_unused_buffers(Case *test) {
    bool *used = xcalloc(test->buffer_count, sizeof *used);
    for (size_t i = 0; i < test->step_count; i++) {
        const Step *step = test->steps[i];
        mark(used, step->transfer.from);
        mark(used, step->transfer.to);
        for (size_t a = 0; a < step->argument_count; a++)
            mark(used, step->arguments[a].buffer);
    }
    for (size_t i = 0; i < test->comparison_count; i++)
        mark(used, test->comparisons[i]->buffer);
    for (size_t i = 0; i < test->comparison_count; i++)
        for (size_t k = 0; k < MAX_OPERANDS; k++) {
            const Buffer **operand = &test->comparisons[i]->operands[k];
            *operand = *operand && used[(*operand)->number] ? *operand : NULL;
        }
    size_t kept = 0;
    for (size_t i = 0; i < test->buffer_count; i++)
        if (used[i]) {
            test->buffers[i]->number = kept;
            test->buffers[kept++] = test->buffers[i];
        }
    test->buffer_count = kept;
    free(used);
}

static bool filter_comparisons(Case *test, bool (*stays)(const Comparison *comparison, const void *context),
                               const void *context) {
    size_t kept = 0, before = test->comparison_count;
    for (size_t i = 0; i < before; i++)
        if (stays(test->comparisons[i], context))
            test->comparisons[kept++] = test->comparisons[i];
        else
            text_list_clear(&test->comparisons[i]->lines);
    test->comparison_count = kept;
    cut_unused_buffers(test);
    return kept < before;
}

static bool is_same(const Comparison *comparison, const void *other) {
    return comparison == other;
}

bool cut_comparisons(Case *test, const Comparison *kept) {
    return filter_comparisons(test, is_same, kept);
}

static bool tests_device(const Comparison *comparison, const void *context) {
    const Case *test = context;
    bool reached = !comparison->buffer || !comparison->buffer->on_host;
    for (size_t i = 0; i < test->step_count; i++)
        reached |= test->steps[i]->transfer.to == comparison->buffer;
    return reached;
}

void cut_calibration_values(Case *test) {
    filter_comparisons(test, tests_device, test);
}

static bool compares_elements(const Comparison *comparison) {
    return comparison->kind == COMPARE_EXACT || comparison->kind == COMPARE_INTERVAL;
}

bool cut_window(Comparison *comparison, size_t first, size_t end) {
    if (!compares_elements(comparison))
        return false;
    size_t length = comparison_length(comparison);
    first = MAX(first, comparison->first);
    end = MIN(end, comparison->first + length);
    if (first >= end || end - first == length)
        return false;
    comparison->first = first;
    comparison->count = end - first;
    return true;
}

static bool is_tally(const Comparison *comparison, const void *context) {
    (void)context;
    return comparison->kind == COMPARE_TALLY;
}

bool cut_to_first_steps(Case *test, size_t count) {
    if (!count || count > test->step_count)
        return false;
    /* Only at an awaited step is every user event complete. */
    while (case_uses_events(test) && count < test->step_count && test->steps[count - 1]->unawaited)
        count++;
    test->step_count = count;
    test->steps[count - 1]->unawaited = false;
    filter_comparisons(test, is_tally, NULL);
    for (size_t i = 0; i < test->comparison_count; i++)
        test->comparisons[i]->partial = true;
    return true;
}

bool cut_guards(Case *test) {
    /* A rectangle's origin and a fill's alignment are reckoned from the start of the guard zone. */
    bool had_any = false;
    for (size_t i = 0; i < test->step_count; i++)
        if (test->steps[i]->transfer.rows)
            return false;
    for (size_t i = 0; i < test->buffer_count; i++) {
        had_any |= test->buffers[i]->guarded;
        test->buffers[i]->guarded = false;
    }
    return had_any;
}

/* Takes ownership of the text, which may be NULL. */
static bool replace_source(Case *test, char *text) {
    bool differs = text && !text_equal(text, test->source);
    if (differs)
        test->source = case_text(test, "%s", text);
    free(text);
    return differs;
}

bool cut_source(Case *test) {
    TextList kernels = {0};
    for (size_t i = 0; i < test->step_count; i++)
        if (test->steps[i]->kind == STEP_LAUNCH && !text_list_has(&kernels, test->steps[i]->kernel))
            text_list_add(&kernels, test->steps[i]->kernel);
    bool cut = replace_source(test, kernels.count ? prune_unused(test->source, &kernels) : xstrdup(""));
    text_list_clear(&kernels);
    return cut;
}

static Comparison *only_comparison(const Case *test) {
    return test->comparison_count == 1 && compares_elements(test->comparisons[0]) ? test->comparisons[0]
                                                                                  : NULL;
}

size_t cut_block_size(const Comparison *comparison, size_t wanted) {
    size_t block = comparison->block;
    for (size_t size = block ? MAX(wanted / block, 1) * block : 0; size; size -= block)
        if (comparison_items(comparison) % size == 0)
            return size;
    return 0;
}

bool cut_to_block(Case *test, size_t block, size_t index) {
    Comparison *comparison = only_comparison(test);
    if (!comparison || !block || index < comparison->first ||
        index >= comparison->first + comparison_length(comparison))
        return false;
    size_t items = comparison_items(comparison), start = index / block * block;
    cut_window(comparison, start, start + block);
    for (size_t i = 0; i < test->buffer_count; i++) {
        Buffer *buffer = test->buffers[i];
        if (buffer->initial.kind != DATA_BYTES || buffer->kind != BUFFER_PLAIN || buffer->count != items)
            continue;
        size_t size = type_size(buffer->type);
        const char *kept = (const char *)buffer->initial.bytes + start % items * size;
        buffer->initial.bytes = memcpy(case_alloc(test, items, size), kept, block * size);
        data_repeat(&buffer->initial, buffer->type, 0, block, items);
    }
    return true;
}

bool cut_list(Case *test) {
    Comparison *comparison = only_comparison(test);
    if (!comparison || !comparison->list_macro)
        return false;
    size_t items = comparison_items(comparison), field = comparison->first / items;
    return (comparison->first + comparison_length(comparison) - 1) / items == field &&
           replace_source(test,
                          prune_list(test->source, comparison->list_macro, comparison->first_entry + field));
}

/* Kernels are free of races, so without atomics no group sees another's work. A kernel that never asks for
 * the number of groups then behaves the same with fewer, and each element ends up right or untouched. */
LaunchCuts cut_launch_options(const Case *test) {
    static const char *const whole_launch[] = {
        "global_size", "num_groups", "global_linear", "atom", "volatile", "printf", "asm", "spirv", NULL};
    static const char *const position[] = {"group_id", "global_offset", NULL};
    static const char *const group[] = {"local", "group", "barrier", NULL};
    const Comparison *comparison = only_comparison(test);
    if (!comparison || comparison->buffer->initial.kind == DATA_NONE || test->step_count != 1 ||
        test->steps[0]->kind != STEP_LAUNCH || prune_mentions(test->source, whole_launch))
        return (LaunchCuts){0};
    const Range *range = &test->steps[0]->range;
    bool ignores_groups = !prune_mentions(test->source, group);
    bool shorten = ignores_groups || range->local[0];
    return (LaunchCuts){.shorten = shorten,
                        .shift = shorten && !prune_mentions(test->source, position),
                        .split = ignores_groups};
}

bool cut_to_lone_items(Case *test) {
    uint64_t *local = test->steps[0]->range.local;
    bool differs = !local[0] || local[0] * MAX(local[1], 1) * MAX(local[2], 1) > 1;
    local[0] = local[1] = local[2] = 1;
    return differs;
}

bool cut_groups(Case *test, unsigned dimension, uint64_t first, uint64_t end) {
    Range *range = &test->steps[0]->range;
    uint64_t local = range->local[0] ? range->local[dimension] : 1, before = range->global[dimension];
    uint64_t last_item = MIN(end * local, before);
    if (first * local >= last_item)
        return false;
    range->offset[dimension] += first * local;
    range->global[dimension] = last_item - first * local;
    test->comparisons[0]->partial = true;
    return range->global[dimension] < before;
}
