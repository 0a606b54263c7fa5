#include <string.h>

#include "kernels/harness/check.h"

enum { MAX_MEMBERS = 4, ITEMS = 64 };

/* `count` integers, `stride` bytes apart. */
typedef struct {
    const char *expression;
    Type type;
    size_t offset, count, stride;
} Member;

typedef struct {
    const char *name, *declaration;
    size_t size;
    Member members[MAX_MEMBERS];
} Layout;

/* Calling conventions treat small structs, and those of floats, in ways of their own. */
static const Layout layouts[] = {
    {"int-array", "struct { int v[16]; }", 64, {{"record->v[i]", TYPE_INT, 0, 16, 4}}},
    {"char-array", "struct { char v[7]; }", 7, {{"record->v[i]", TYPE_CHAR, 0, 7, 1}}},
    {"one-char", "struct { char c; }", 1, {{"record->c", TYPE_CHAR, 0, 1, 0}}},
    {"three-shorts",
     "struct { short a, b, c; }",
     6,
     {{"record->a", TYPE_SHORT, 0, 1, 0},
      {"record->b", TYPE_SHORT, 2, 1, 0},
      {"record->c", TYPE_SHORT, 4, 1, 0}}},
    {"three-floats",
     "struct { float a, b, c; }",
     12,
     {{"as_uint(record->a)", TYPE_UINT, 0, 1, 0},
      {"as_uint(record->b)", TYPE_UINT, 4, 1, 0},
      {"as_uint(record->c)", TYPE_UINT, 8, 1, 0}}},
    {"long-and-float",
     "struct { long a; float b; }",
     16,
     {{"record->a", TYPE_LONG, 0, 1, 0}, {"as_uint(record->b)", TYPE_UINT, 8, 1, 0}}},
    {"padded-arrays",
     "struct { uchar a[3]; long b[2]; short c[5]; }",
     40,
     {{"record->a[i]", TYPE_UCHAR, 0, 3, 1},
      {"record->b[i]", TYPE_LONG, 8, 2, 8},
      {"record->c[i]", TYPE_SHORT, 24, 5, 2}}},
    {"nested",
     "struct { char a; struct { short b; int c; } inner[5]; }",
     44,
     {{"record->inner[i].c", TYPE_INT, 8, 5, 8},
      {"record->inner[i].b", TYPE_SHORT, 4, 5, 8},
      {"record->a", TYPE_CHAR, 0, 1, 0}}},
    {"matrix", "struct { ushort v[4][6]; }", 48, {{"record->v[i / 6][i % 6]", TYPE_USHORT, 0, 24, 2}}},
    {"vectors",
     "struct { char a; int3 v[3]; uchar2 b; }",
     80,
     {{"record->v[i].z", TYPE_INT, 24, 3, 16},
      {"record->b.y", TYPE_UCHAR, 65, 1, 0},
      {"record->a", TYPE_CHAR, 0, 1, 0}}},
    {"union",
     "union { uint words[4]; uchar bytes[16]; }",
     16,
     {{"record->bytes[i]", TYPE_UCHAR, 0, 16, 1}, {"record->words[i]", TYPE_UINT, 0, 4, 4}}},
    {"packed",
     "struct __attribute__((packed)) { char a; int b; short c; }",
     7,
     {{"record->b", TYPE_INT, 1, 1, 0},
      {"record->c", TYPE_SHORT, 5, 1, 0},
      {"record->a", TYPE_CHAR, 0, 1, 0}}},
    {"aligned",
     "struct { char a; int b __attribute__((aligned(32))); }",
     64,
     {{"record->b", TYPE_INT, 32, 1, 0}, {"record->a", TYPE_CHAR, 0, 1, 0}}},
    /* Two of these nearly fill the 1,024 bytes of arguments that every full device allows. */
    {"large", "struct { long v[60]; }", 480, {{"record->v[i]", TYPE_LONG, 0, 60, 8}}},
};

static size_t member_count(const Layout *layout) {
    size_t count = 0;
    while (count < MAX_MEMBERS && layout->members[count].expression)
        count++;
    return count;
}

static void add_variant(Plan *plan, const Layout *layout, bool changes) {
    Variant *variant = plan_variant(plan, "%s%s", layout->name, changes ? "-changed" : "");
    variant->data = layout;
    variant->number = changes;
    variant->needs = layout->size > 100 ? FEATURE_FULL_PROFILE : 0;
    variant_define(variant, "RECORD %s", layout->declaration);
    variant_define(variant, "CHANGES %d", changes);
    variant_define(variant, "FIRST_MEMBER %s", layout->members[0].expression);
    variant_define(variant, "FIRST_COUNT %zu", layout->members[0].count);
    text_add(&variant->preamble, "#define PARTS");
    for (const Member *member = layout->members; member < layout->members + member_count(layout); member++)
        text_printf(&variant->preamble, " \\\n    PART(%s, %zu)", member->expression, member->count);
    text_add(&variant->preamble, "\n");
}

static void plan(Plan *plan) {
    for (size_t i = 0; i < (plan->profile == PROFILE_QUICK ? 1 : COUNT_OF(layouts)); i++)
        add_variant(plan, &layouts[i], false);
    for (size_t i = 0; plan->profile != PROFILE_QUICK && i < COUNT_OF(layouts); i++)
        if (text_equal(layouts[i].name, "int-array") || text_equal(layouts[i].name, "three-shorts") ||
            text_equal(layouts[i].name, "nested"))
            add_variant(plan, &layouts[i], true);
}

static uint64_t member_value(const uint8_t *record, const Member *member, size_t item) {
    uint64_t bits = 0;
    memcpy(&bits, record + member->offset + item % member->count * member->stride, type_size(member->type));
    return (uint64_t)type_extend(member->type, bits);
}

/* No word is a NaN or a denormal, whose bits a device may change. */
static uint8_t *draw_record(Case *test, CaseContext *context, size_t size) {
    uint8_t *record = case_alloc(test, size, 1);
    for (size_t i = 0; i < size; i++)
        record[i] =
            (uint8_t)(i % 4 == 3 ? (context_random(context) & ~0x20u) | 0x02 : context_random(context));
    return record;
}

static void make(Case *test, CaseContext *context) {
    const Layout *layout = context->variant->data;
    size_t members = member_count(layout), field_count = 2 * members + 1;
    uint64_t local = context_group_size(context, 16), items = round_up(ITEMS, local);
    const uint8_t *first = draw_record(test, context, layout->size),
                  *second = draw_record(test, context, layout->size);
    const int8_t between = -77;
    Buffer *out = case_output(test, "members", TYPE_LONG, field_count * items);
    case_launch(test, "take_structs", range_1d(items, local), ARG_BUFFER(out), ARG_BYTES(first, layout->size),
                ARG_BYTES(&between, 1), ARG_BYTES(second, layout->size), ARG_UINT(items));
    Comparison *expected = case_expect(test, out);
    const char **fields = case_alloc(test, field_count, sizeof(const char *));
    expect_fields(expected, fields, field_count);
    for (size_t field = 0; field < field_count; field++) {
        const Member *member = field == members ? NULL : &layout->members[field % (members + 1)];
        fields[field] = member ? case_text(test, "%s of the %s struct", member->expression,
                                           field < members ? "first" : "second")
                               : "the char between the structs";
        for (size_t item = 0; item < items; item++)
            expect_value(expected, field * items + item,
                         !member ? (uint64_t)between
                         : !field && context->variant->number
                             ? item
                             : member_value(field < members ? first : second, member, item));
    }
}

const Check runtime_struct_arguments = {
    .name = "runtime.struct_arguments",
    .description = "Structs and unions of many layouts reach a kernel by value. Their arrays can be indexed "
                   "at run time, and each item can change its own copy.",
    .source = "runtime/struct_arguments.cl",
    .plan = plan,
    .make = make,
};
