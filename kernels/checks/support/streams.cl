#include "support/heat.cl"
#include "support/operands.cl"
#include "support/unit_number.cl"

// Streams of operations that groups run alike. common/case/streams.h describes the records, and says how the
// host judges them. The variant defines FIELDS, and WORD_BITS as 32 or 64.
#if WORD_BITS == 64
#define WORD ulong
#define POLYNOMIAL 0x1bUL
#else
#define WORD uint
#define POLYNOMIAL 0x400007u
#endif

typedef struct {
    uint unit, started;
    WORD sum[FIELDS], shifted[FIELDS];
} Stream;

#define STREAM_PARAMETERS                                                                                    \
    global WORD *records, global uint *steps_done, uint first_group, uint witnesses, uint steps, uint start, \
        uint key

// Declares `stream`, `step` and `counter`. The operands of a step derive from `counter` and `key`.
#define BEGIN_STREAM                                                                                         \
    Stream stream = {unit_number(), nanoseconds(), {0}, {0}};                                                \
    uint group = first_group + (uint)get_group_id(0), step = 0;                                              \
    uint counter = start + (group / witnesses * (uint)get_local_size(0) + (uint)get_local_id(0)) * steps

// Unrolling would only lengthen the build.
#define FOR_EACH_STEP _Pragma("unroll 1") for (; step < steps; step++, counter++)

#define DIGEST(field, result) stream_digest(&stream, field, result)

#define END_STREAM stream_end(&stream, records, steps_done, group, step)

void stream_digest(Stream *stream, uint field, WORD result) {
    WORD before = stream->shifted[field];
    stream->sum[field] ^= result;
    stream->shifted[field] = before << 1 ^ (-(before >> (WORD_BITS - 1)) & POLYNOMIAL) ^ result;
}

void stream_end(const Stream *stream, global WORD *records, global uint *steps_done, uint group, uint steps) {
    uint items = get_local_size(0), item = get_local_id(0);
    global WORD *record = records + (size_t)group * (2 + 2 * FIELDS * items);
#pragma unroll
    for (uint field = 0; field < FIELDS; field++) {
        record[2 + 2 * field * items + item] = stream->sum[field];
        record[2 + (2 * field + 1) * items + item] = stream->shifted[field];
    }
    if (item == 0) {
        // A group that was preempted may have gone on elsewhere, and then no one unit answers for it.
        record[0] = unit_number() == stream->unit ? stream->unit : UNKNOWN_UNIT;
        record[1] = nanoseconds() - stream->started;
        atomic_add(steps_done, steps);
    }
}
