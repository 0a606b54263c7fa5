#include "kernels/harness/slow_units.h"

#include <stdlib.h>

/* Below this, the steps of a card's timer and the start of a launch count for too much. */
enum { SHORTEST_TIMED_NS = 200000 };

typedef struct {
    uint64_t groups, total_ns;
} UnitTime;

static int by_size(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static uint64_t mean_ns(const UnitTime *time) {
    return time->total_ns / time->groups;
}

static uint64_t count_groups(const UnitTime *time) {
    return time->groups;
}

/* Over the units that were reached; 0 if none was. */
static uint64_t median(const UnitTime *times, uint64_t (*figure)(const UnitTime *time)) {
    uint64_t figures[UNIT_NUMBER_LIMIT] = {0};
    size_t count = 0;
    for (size_t unit = 0; unit < UNIT_NUMBER_LIMIT; unit++)
        if (times[unit].groups)
            figures[count++] = figure(&times[unit]);
    qsort(figures, count, sizeof *figures, by_size);
    return figures[count / 2];
}

void slow_units_mark(const Comparison *comparison, const void *records, UnitCoverage *coverage) {
    Type word = comparison->buffer->type;
    UnitTime *times = xcalloc(UNIT_NUMBER_LIMIT, sizeof *times);
    for (size_t at = 0; at < comparison->buffer->count; at += streams_record_words(comparison->streams)) {
        uint64_t unit = type_load(word, records, at + RECORD_UNIT);
        if (unit < UNIT_NUMBER_LIMIT) {
            times[unit].groups++;
            times[unit].total_ns += (uint32_t)type_load(word, records, at + RECORD_NANOSECONDS);
        }
    }
    uint64_t usual_ns = median(times, mean_ns), usual_groups = median(times, count_groups);
    /* A unit that ran more groups than the others has a reason to be slower. */
    for (size_t unit = 0; usual_ns >= SHORTEST_TIMED_NS && unit < UNIT_NUMBER_LIMIT; unit++)
        if (times[unit].groups && times[unit].groups <= usual_groups && mean_ns(&times[unit]) > 2 * usual_ns)
            coverage->slow[unit] = true;
    free(times);
}
