#include "kernels/checks/support/mirror.h"

#include <string.h>
#include <sys/param.h>

static Comparison *find_comparison(const Case *test, const Buffer *buffer) {
    for (size_t i = 0; i < test->comparison_count; i++)
        if (test->comparisons[i]->buffer == buffer_owner(buffer))
            return test->comparisons[i];
    return NULL;
}

uint8_t *mirror_target(Case *test, const Buffer *buffer) {
    Comparison *comparison = find_comparison(test, buffer);
    if (!comparison)
        comparison = case_expect(test, buffer_owner(buffer));
    return (uint8_t *)comparison->expected.bytes + buffer->parent_offset;
}

const uint8_t *mirror_source(Case *test, const Buffer *buffer) {
    return buffer->initial.kind == DATA_BYTES && !find_comparison(test, buffer) ? buffer->initial.bytes
                                                                                : mirror_target(test, buffer);
}

Step *mirror_transfer(Case *test, Transfer moved) {
    uint8_t *to = mirror_target(test, moved.to) + moved.to_offset;
    const uint8_t *from = mirror_source(test, moved.from) + moved.from_offset;
    for (size_t slice = 0; slice < MAX(moved.slices, 1); slice++)
        for (size_t row = 0; row < MAX(moved.rows, 1); row++)
            memcpy(to + (slice * moved.to_height + row) * moved.to_pitch,
                   from + (slice * moved.from_height + row) * moved.from_pitch, moved.size);
    return case_transfer(test, moved);
}

Step *mirror_fill(Case *test, const Buffer *to, size_t offset, size_t size, const void *pattern,
                  size_t pattern_size) {
    uint8_t *bytes = mirror_target(test, to) + offset;
    for (size_t at = 0; at < size; at += pattern_size)
        memcpy(bytes + at, pattern, pattern_size);
    return case_fill(test, to, offset, size, pattern, pattern_size);
}
