/* Long streams of operations that many work-groups run alike, so that the groups are each other's witnesses.
 * kernels/checks/support/streams.cl is the device's side.
 *
 * Each group writes one record: its compute unit, its time, and then two digests for each field and item. A
 * field is one kind of operation. The first digest is the XOR of all results. The second shifts before each
 * XOR, as a CRC does. Together they show any one or two wrong results, and of a single one also the place and
 * the wrong bits. */
#pragma once

#include "common/case/type.h"
#include "common/util/text.h"

enum { RECORD_UNIT, RECORD_NANOSECONDS, RECORD_HEADER_WORDS };

typedef struct Streams Streams;
struct Streams {
    const char *const *fields;
    size_t field_count;
    size_t items;     /* in a group */
    size_t witnesses; /* this many consecutive groups run the same stream */
    uint64_t steps;
    uint64_t results_per_step; /* of each item and field */

    /* The rest only affects the report, and is not stored with a case. */
    uint64_t operations_per_step; /* of each item, in all fields together */
    uint32_t start, key;          /* from which the operands derive */
    /* Optional: adds the operands of one result, in words. */
    void (*describe)(const Streams *streams, size_t field, uint32_t counter, Text *out);
    const void *context;
};

size_t streams_record_words(const Streams *streams);
/* Where a record has the first digest. The second lies `items` words later. */
size_t streams_digest_at(const Streams *streams, size_t field, size_t item);
/* The number from which an item derives its operands at one step. */
uint32_t streams_counter(const Streams *streams, size_t stream, size_t item, uint64_t step);
/* The shift of the second digest, in words of TYPE_UINT or TYPE_ULONG. */
uint64_t streams_shift(Type word, uint64_t digest);
