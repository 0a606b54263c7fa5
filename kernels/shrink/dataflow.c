#include "kernels/shrink/dataflow.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "kernels/shrink/prune_source.h"
#include "kernels/shrink/reductions.h"

/* This many bytes are followed through a rectangle one by one; more keep its whole source. */
enum { MAX_TRACED = 65536 };

/* A range that covers the bytes of a buffer that are still needed. Empty if `end` is 0. */
typedef struct {
    size_t start, end;
} ByteRange;

static void widen(ByteRange *span, size_t start, size_t end) {
    if (start < end)
        *span =
            span->end ? (ByteRange){MIN(span->start, start), MAX(span->end, end)} : (ByteRange){start, end};
}

static size_t size_of(const Buffer *buffer) {
    return buffer->count * type_size(buffer->type);
}

static size_t reach(const Transfer *moved, size_t offset, size_t pitch, size_t height) {
    return offset + ((MAX(moved->slices, 1) - 1) * height + MAX(moved->rows, 1) - 1) * pitch + moved->size;
}

static size_t to_end(const Transfer *moved) {
    return reach(moved, moved->to_offset, moved->to_pitch, moved->to_height);
}

static size_t from_end(const Transfer *moved) {
    return reach(moved, moved->from_offset, moved->from_pitch, moved->from_height);
}

static void trace_rectangle(const Transfer *moved, ByteRange written, ByteRange *source) {
    if (written.end - written.start > MAX_TRACED) {
        widen(source, moved->from_offset, from_end(moved));
        return;
    }
    for (size_t at = written.start - moved->to_offset; at < written.end - moved->to_offset; at++) {
        size_t line = at / moved->to_pitch, column = at % moved->to_pitch;
        size_t slice = moved->to_height ? line / moved->to_height : 0, row = line - slice * moved->to_height;
        size_t from = moved->from_offset + (slice * moved->from_height + row) * moved->from_pitch + column;
        if (column < moved->size && row < moved->rows)
            widen(source, from, from + 1);
    }
}

static bool follow_transfer(const Transfer *moved, ByteRange *live, bool forced) {
    ByteRange *target = &live[moved->to->number];
    ByteRange written = {MAX(target->start, moved->to_offset), MIN(target->end, to_end(moved))};
    if (written.start >= written.end)
        return forced;
    if (!moved->rows && written.start == target->start && written.end == target->end)
        *target = (ByteRange){0};
    if (moved->rows)
        trace_rectangle(moved, written, &live[moved->from->number]);
    else if (moved->from)
        widen(&live[moved->from->number], written.start - moved->to_offset + moved->from_offset,
              written.end - moved->to_offset + moved->from_offset);
    return true;
}

/* Kernels only add to a tally, so one launch's counts mean nothing to the next. */
static bool is_partial_tally(const Case *test, const Buffer *buffer) {
    for (size_t i = 0; i < test->comparison_count; i++) {
        const Comparison *comparison = test->comparisons[i];
        if (comparison->buffer == buffer && comparison->kind == COMPARE_TALLY && comparison->partial)
            return true;
    }
    return false;
}

static bool follow_launch(const Case *test, const Step *step, ByteRange *live, bool forced) {
    bool matters = forced;
    for (size_t i = 0; i < step->argument_count && !matters; i++) {
        const Buffer *buffer = step->arguments[i].buffer;
        matters = buffer && live[buffer->number].end && !is_partial_tally(test, buffer) &&
                  prune_may_write(test->source, step->kernel, i);
    }
    for (size_t i = 0; i < step->argument_count && matters; i++) {
        const Buffer *buffer = step->arguments[i].buffer;
        if (buffer)
            widen(&live[buffer->number], 0, size_of(buffer));
    }
    return matters;
}

static ByteRange compared_span(const Comparison *comparison) {
    size_t size = type_size(comparison->buffer->type);
    return (ByteRange){comparison->first * size, (comparison->first + comparison_length(comparison)) * size};
}

static bool blank(Case *test, Buffer *buffer, ByteRange live) {
    if (buffer->initial.kind != DATA_BYTES || live.end - live.start == size_of(buffer))
        return false;
    char *bytes = case_alloc(test, size_of(buffer), 1);
    memcpy(bytes + live.start, (const char *)buffer->initial.bytes + live.start, live.end - live.start);
    buffer->initial.bytes = bytes;
    return true;
}

bool dataflow_cut_steps(Case *test) {
    ByteRange *live = xcalloc(test->buffer_count, sizeof *live);
    bool prints = false, only_tallies = true, cut = false;
    for (size_t i = 0; i < test->comparison_count; i++) {
        const Comparison *comparison = test->comparisons[i];
        prints |= !comparison->buffer;
        only_tallies &= comparison->buffer && is_partial_tally(test, comparison->buffer);
        if (comparison->buffer) {
            ByteRange compared = compared_span(comparison);
            widen(&live[comparison->buffer->number], compared.start, compared.end);
        }
    }
    size_t count = test->step_count, first_kept = count;
    for (size_t i = count; i-- > 0;) {
        Step *step = test->steps[i];
        bool forced = only_tallies && i + 1 == count;
        if (step->kind == STEP_LAUNCH ? follow_launch(test, step, live, forced || prints)
                                      : follow_transfer(&step->transfer, live, forced))
            test->steps[--first_kept] = step;
    }
    test->step_count = count - first_kept;
    if (test->step_count) {
        memmove(test->steps, test->steps + first_kept, test->step_count * sizeof(Step *));
        test->steps[test->step_count - 1]->unawaited = false;
    }
    for (size_t i = 0; i < test->buffer_count; i++)
        cut |= blank(test, test->buffers[i], live[i]);
    free(live);
    cut_unused_buffers(test);
    return cut || first_kept;
}

bool dataflow_cut_buffers(Case *test) {
    ByteRange *used = xcalloc(test->buffer_count, sizeof *used);
    for (size_t i = 0; i < test->step_count; i++) {
        const Step *step = test->steps[i];
        const Transfer *moved = &step->transfer;
        /* Drivers may count a rectangle's last row and slice in full. */
        if (moved->to)
            widen(&used[moved->to->number], 0, moved->rows ? size_of(moved->to) : to_end(moved));
        if (moved->from)
            widen(&used[moved->from->number], 0, moved->rows ? size_of(moved->from) : from_end(moved));
        if (step->kind == STEP_LAUNCH)
            follow_launch(test, step, used, true);
    }
    for (size_t i = 0; i < test->comparison_count; i++) {
        const Comparison *comparison = test->comparisons[i];
        if (comparison->buffer)
            widen(&used[comparison->buffer->number], 0,
                  comparison->field_count ? size_of(comparison->buffer) : compared_span(comparison).end);
    }
    bool cut = false;
    for (size_t i = 0; i < test->buffer_count; i++) {
        Buffer *buffer = test->buffers[i];
        size_t count = MAX(howmany(used[i].end, type_size(buffer->type)), 1);
        cut |= count < buffer->count;
        buffer->count = count;
    }
    free(used);
    return cut;
}
