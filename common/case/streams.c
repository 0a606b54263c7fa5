#include "common/case/streams.h"

size_t streams_record_words(const Streams *streams) {
    return streams_digest_at(streams, streams->field_count, 0);
}

size_t streams_digest_at(const Streams *streams, size_t field, size_t item) {
    return RECORD_HEADER_WORDS + 2 * field * streams->items + item;
}

uint32_t streams_counter(const Streams *streams, size_t stream, size_t item, uint64_t step) {
    return (uint32_t)(streams->start + (stream * streams->items + item) * streams->steps + step);
}

uint64_t streams_shift(Type word, uint64_t digest) {
    /* Both polynomials are primitive, so a digest comes round again only after 2^32 - 1 shifts or more. */
    uint64_t polynomial = word == TYPE_ULONG ? 0x1b : 0x400007;
    return (digest << 1 ^ (digest >> (type_bits(word) - 1) ? polynomial : 0)) & type_mask(word);
}
