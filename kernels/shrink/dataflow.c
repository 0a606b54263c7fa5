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

/* The bytes of a sub-buffer are followed in its parent. */
static void widen_to_all(ByteRange *live, const Buffer *buffer) {
    widen(&live[buffer_owner(buffer)->number], buffer->parent_offset,
          buffer->parent_offset + buffer_size(buffer));
    if (buffer->points_into)
        widen_to_all(live, buffer->points_into);
}

static Transfer between_owners(Transfer moved) {
    moved.to_offset += moved.to->parent_offset;
    moved.to = buffer_owner(moved.to);
    if (moved.from) {
        moved.from_offset += moved.from->parent_offset;
        moved.from = buffer_owner(moved.from);
    }
    return moved;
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

static bool follow_transfer(const Transfer *given, ByteRange *live, bool forced) {
    Transfer owned = between_owners(*given);
    const Transfer *moved = &owned;
    ByteRange *target = &live[moved->to->number];
    ByteRange written = {MAX(target->start, moved->to_offset), MIN(target->end, to_end(moved))};
    if (written.start >= written.end)
        return forced;
    if (!moved->rows && !moved->adds && written.start == target->start && written.end == target->end)
        *target = (ByteRange){0};
    if (moved->rows && moved->from)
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
        matters = buffer && live[buffer_owner(buffer)->number].end && !is_partial_tally(test, buffer) &&
                  prune_may_write(test->source, step->kernel, i);
    }
    for (size_t i = 0; i < step->argument_count && matters; i++) {
        const Buffer *buffer = step->arguments[i].buffer;
        if (buffer)
            widen_to_all(live, buffer);
    }
    return matters;
}

static ByteRange compared_span(const Comparison *comparison) {
    size_t size = type_size(comparison->buffer->type);
    return (ByteRange){comparison->first * size, (comparison->first + comparison_length(comparison)) * size};
}

static bool blank(Case *test, Buffer *buffer, ByteRange live) {
    if (buffer->initial.kind != DATA_BYTES || live.end - live.start == buffer_size(buffer))
        return false;
    char *bytes = case_alloc(test, buffer_size(buffer), 1);
    memcpy(bytes + live.start, (const char *)buffer->initial.bytes + live.start, live.end - live.start);
    buffer->initial.bytes = bytes;
    return true;
}

bool dataflow_cut_steps(Case *test) {
    if (case_uses_events(test))
        return false;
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
            widen(&used[moved->to->number], 0, moved->rows ? buffer_size(moved->to) : to_end(moved));
        if (moved->from)
            widen(&used[moved->from->number], 0, moved->rows ? buffer_size(moved->from) : from_end(moved));
        if (step->kind == STEP_LAUNCH)
            follow_launch(test, step, used, true);
    }
    for (size_t i = 0; i < test->comparison_count; i++) {
        const Comparison *comparison = test->comparisons[i];
        if (comparison->buffer)
            widen(&used[comparison->buffer->number], 0,
                  comparison->field_count ? buffer_size(comparison->buffer) : compared_span(comparison).end);
    }
    bool cut = false;
    for (size_t i = 0; i < test->buffer_count; i++)
        if (test->buffers[i]->parent)
            widen_to_all(used, test->buffers[i]);
    for (size_t i = 0; i < test->buffer_count; i++) {
        Buffer *buffer = test->buffers[i];
        if (buffer->kind != BUFFER_PLAIN)
            continue;
        size_t count = MAX(howmany(used[i].end, type_size(buffer->type)), 1);
        cut |= count < buffer->count;
        buffer->count = count;
    }
    free(used);
    return cut;
}
