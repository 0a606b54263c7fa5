// Every type is aligned to its size, and a vector of three takes the room of four.
typedef struct {
    uchar first;
    ulong wide;
    ushort last;
} Padded;

typedef struct __attribute__((packed)) {
    uchar first;
    uint word;
    ushort last;
} Packed;

typedef union {
    uchar bytes[5];
    ushort pair;
} Either;

typedef struct {
    uchar first;
    uint3 triple;
    uchar3 small;
    Padded padded;
    Packed packed;
    Either either;
    uchar apart __attribute__((aligned(16)));
    ushort last[3];
} Record;

// Copies each member, and one whole inner struct, into plain words; then stores into the members of a record.
kernel void layout(global uint *out, global Record *written, global const Record *records) {
    size_t item = get_global_id(0), items = get_global_size(0);
    global const Record *record = records + item;
    Padded padded = record->padded;
    const uint members[] = {record->first,       record->triple.z,    record->small.y,
                            padded.first,        padded.wide >> 32,   padded.last,
                            record->packed.word, record->packed.last, record->either.bytes[4],
                            record->either.pair, record->apart,       record->last[2]};
    for (size_t i = 0; i < sizeof members / sizeof *members; i++)
        out[i * items + item] = members[i];

    written[item].packed.word = members[1];
    written[item].padded.last = members[9];
    written[item].apart = members[0];
}
