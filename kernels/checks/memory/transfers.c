#include <string.h>

#include "kernels/checks/memory/sweep.h"

/* Drivers change their method at sizes such as 64 KiB and 1 MiB, so pieces range from a byte to beyond. */
static const uint64_t largest_pieces[] = {1, 3, 15, 255, 4099, 70000, 5, 1300000, 64, 2};
enum { BUFFER_SIZE = 1500000, LARGEST_GAP = 37, LEAST_BOX = 44 };

typedef struct {
    const char *name;
    bool from_host, to_host, mapped, rectangle, box, fill, within;
    Origin origin;
    size_t pattern_size; /* of every fill; without it, each has another */
} Method;

static const Method methods[] = {
    {.name = "write", .from_host = true},
    {.name = "read", .to_host = true},
    {.name = "copy"},
    {.name = "copy-within", .within = true},
    {.name = "copy-from-copied-memory", .origin = ORIGIN_COPIED},
    {.name = "copy-from-lent-memory", .origin = ORIGIN_HOST_PTR},
    {.name = "write-mapped", .from_host = true, .mapped = true},
    {.name = "read-mapped", .to_host = true, .mapped = true},
    {.name = "write-rectangle", .from_host = true, .rectangle = true},
    {.name = "read-rectangle", .to_host = true, .rectangle = true},
    {.name = "copy-rectangle", .rectangle = true},
    {.name = "write-box", .from_host = true, .box = true},
    {.name = "read-box", .to_host = true, .box = true},
    {.name = "copy-box", .box = true},
    {.name = "fill", .fill = true},
    {.name = "fill-bytes", .fill = true, .pattern_size = 1},
    {.name = "fill-words", .fill = true, .pattern_size = 4},
};

static void plan(Plan *plan) {
    for (const Method *method = methods; method < methods + COUNT_OF(methods); method++)
        if (!method->fill || plan->device->limits.c_version >= 120)
            plan_variant(plan, "%s", method->name)->data = method;
}

/* Each of these adds a step that starts at `moved.to_offset` or soon after, does the same to `expected`, and
 * gives the offset at which it ended. */

static size_t add_run(Case *test, Transfer moved, uint8_t *expected) {
    case_transfer(test, moved);
    memcpy(expected + moved.to_offset, (const uint8_t *)moved.from->initial.bytes + moved.from_offset,
           moved.size);
    return moved.to_offset + moved.size;
}

static size_t add_rectangle(Case *test, CaseContext *context, Transfer moved, bool is_box,
                            uint8_t *expected) {
    /* All of its rows, padding and all, fit in what the plain run would have taken on either side. */
    size_t room = moved.size;
    moved.rows = context_between(context, MIN(room, 2), MIN(room, 9));
    if (is_box && room >= LEAST_BOX) {
        moved.slices = context_between(context, 2, 4);
        moved.from_height = moved.rows + 2;
        moved.to_height = moved.rows + context_between(context, 0, 1);
    }
    moved.from_pitch = room / (moved.slices ? moved.slices * moved.from_height : MAX(moved.rows, 1));
    moved.to_pitch = context_between(context, howmany(moved.from_pitch, 2), moved.from_pitch);
    moved.size = context_between(context, 1, moved.to_pitch);
    case_transfer(test, moved);
    const uint8_t *source = (const uint8_t *)moved.from->initial.bytes + moved.from_offset;
    for (size_t slice = 0; slice < MAX(moved.slices, 1); slice++)
        for (size_t row = 0; row < moved.rows; row++)
            memcpy(expected + moved.to_offset + (slice * moved.to_height + row) * moved.to_pitch,
                   source + (slice * moved.from_height + row) * moved.from_pitch, moved.size);
    return moved.to_offset + room;
}

static size_t add_fill(Case *test, Transfer moved, size_t pattern_size, uint8_t *expected) {
    const uint8_t *pattern = (const uint8_t *)moved.from->initial.bytes + moved.from_offset;
    size_t offset = round_up(moved.to_offset, pattern_size), size = round_up(moved.size, pattern_size);
    case_fill(test, moved.to, offset, size, pattern, pattern_size);
    for (size_t i = 0; i < size; i++)
        expected[offset + i] = pattern[i % pattern_size];
    return offset + size;
}

static void make(Case *test, CaseContext *context) {
    const Method *method = context->variant->data;
    Buffer *from = context_random_input(context, test, "source", TYPE_ULONG, BUFFER_SIZE / sizeof(uint64_t));
    Buffer *to = case_output(test, "destination", TYPE_UCHAR, BUFFER_SIZE * (method->within ? 2 : 1));
    from->origin = method->origin;
    from->on_host = method->from_host;
    to->on_host = method->to_host;
    uint8_t *expected = case_expect(test, to)->expected.bytes;

    size_t end = 0;
    for (size_t i = 0; i < COUNT_OF(largest_pieces); i++) {
        Transfer moved = {.from = from, .to = to, .mapped = method->mapped};
        moved.size =
            context_between(context, largest_pieces[i] - largest_pieces[i] / 16, largest_pieces[i]) | (i & 1);
        moved.from_offset = context_between(context, 0, BUFFER_SIZE - moved.size - 128);
        moved.to_offset = end + context_between(context, 1, LARGEST_GAP);
        end = method->fill
                  ? add_fill(test, moved, method->pattern_size ? method->pattern_size : (size_t)1 << i % 8,
                             expected)
              : method->rectangle || method->box ? add_rectangle(test, context, moved, method->box, expected)
                                                 : add_run(test, moved, expected);
    }
    if (method->within) {
        case_transfer(
            test,
            (Transfer){.from = to, .to = to, .from_offset = 3, .to_offset = BUFFER_SIZE + 1, .size = end});
        memcpy(expected + BUFFER_SIZE + 1, expected + 3, end);
    }
}

const Check memory_transfers = {
    .name = "memory.transfers",
    .description =
        "Writes, reads, copies, mappings, rectangles, boxes and fills of odd sizes at odd offsets move just "
        "their bytes.",
    .source = SWEEP_SOURCE,
    .plan = plan,
    .make = make,
};
