#include <string.h>

#include "kernels/harness/check.h"

/* Where the specification's rules put the members of Record in layout.cl. */
enum {
    RECORD_SIZE = 96,
    TRIPLE = 16,
    SMALL = 32,
    PADDED = 40,
    PACKED = 64,
    EITHER = 72,
    APART = 80,
    LAST = 82
};

typedef struct {
    const char *name;
    size_t offset;
    Type type;
} Member;

static const Member members[] = {
    {"the first member", 0, TYPE_UCHAR},
    {"a member of a uint3", TRIPLE + 8, TYPE_UINT},
    {"a member of a uchar3", SMALL + 1, TYPE_UCHAR},
    {"an inner struct's first member", PADDED, TYPE_UCHAR},
    {"the top of a ulong after padding", PADDED + 12, TYPE_UINT},
    {"an inner struct's last member", PADDED + 16, TYPE_USHORT},
    {"a packed uint", PACKED + 1, TYPE_UINT},
    {"a packed ushort", PACKED + 5, TYPE_USHORT},
    {"a union's last byte", EITHER + 4, TYPE_UCHAR},
    {"a union's ushort", EITHER, TYPE_USHORT},
    {"an aligned byte", APART, TYPE_UCHAR},
    {"the end of an array", LAST + 4, TYPE_USHORT},
};

/* What the kernel stores: from which member, to which. */
static const size_t copies[][2] = {{1, 6}, {9, 5}, {0, 10}};

static void make(Case *test, CaseContext *context) {
    size_t local = context_group_size(context, 32), items = context_group_count(context) * local;
    Buffer *records = context_random_input(context, test, "records", TYPE_UCHAR, items * RECORD_SIZE);
    Buffer *out = case_output(test, "out", TYPE_UINT, COUNT_OF(members) * items);
    Buffer *written = case_output(test, "bytes of the stored records", TYPE_UCHAR, items * RECORD_SIZE);
    case_launch(test, "layout", range_1d(items, local), ARG_BUFFER(out), ARG_BUFFER(written),
                ARG_BUFFER(records));

    const char **fields = case_alloc(test, COUNT_OF(members), sizeof(const char *));
    for (size_t i = 0; i < COUNT_OF(members); i++)
        fields[i] = members[i].name;
    Comparison *loaded = case_expect(test, out);
    expect_fields(loaded, fields, COUNT_OF(members));
    uint8_t *stored = case_expect(test, written)->expected.bytes;
    for (size_t item = 0; item < items; item++) {
        const uint8_t *record = (const uint8_t *)records->initial.bytes + item * RECORD_SIZE;
        for (size_t i = 0; i < COUNT_OF(members); i++) {
            uint64_t aligned = 0;
            memcpy(&aligned, record + members[i].offset, type_size(members[i].type));
            expect_value(loaded, i * items + item, type_load(members[i].type, &aligned, 0));
        }
        for (size_t i = 0; i < COUNT_OF(copies); i++) {
            const Member *from = &members[copies[i][0]], *to = &members[copies[i][1]];
            memcpy(stored + item * RECORD_SIZE + to->offset, record + from->offset, type_size(to->type));
        }
    }
}

const Check compiler_layout = {
    .name = "compiler.layout",
    .description =
        "The members of padded, packed and aligned structs and unions lie where the host expects them.",
    .source = "compiler/layout.cl",
    .make = make,
};
