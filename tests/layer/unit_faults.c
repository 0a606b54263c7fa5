/* Faults of one compute unit, planted by changing the text of the kernels that compare units.
 *
 *     numbered_units count=8                  for a driver that has no unit numbers: group N runs on unit N %
 * count rare_on_unit unit=5 rarity=10 bit=3     on that unit, the bit is wrong in one result of 2^rarity
 *     rare_on_unit … operation=2              the same, but only in that entry of each kernel's list
 *     rare_fma unit=5 rarity=10 bit=3         the same for the built-in fma on floats; without numbers, in
 * groups 5, 13, … slow_unit unit=5                        that unit takes three times as long as the others
 *
 * Which results are wrong depends on their operands alone, so a fault repeats with the seed. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/layer/compiler/miscompilations.h"
#include "tests/layer/layer.h"

#define DIGEST_MACRO "#define DIGEST(field, result) "

static const char strikes[] = "static bool planted_strikes(ulong a, ulong b, uint rarity) {\n"
                              "    ulong x = a * 0x9e3779b97f4a7c15UL + b;\n"
                              "    x = (x ^ x >> 32) * 0xd6e8feb86659fd93UL;\n"
                              "    return (x ^ x >> 32) * 0xd6e8feb86659fd93UL >> 1 >> (63 - rarity) == 0;\n"
                              "}\n";

static const char wrong_fma[] =
    "static uint planted_unit(void) {\n"
    "#ifdef __NV_CL_C_VERSION\n"
    "    uint unit;\n"
    "    __asm__(\"mov.u32 %0, %%smid;\" : \"=r\"(unit));\n"
    "    return unit;\n"
    "#else\n"
    "    return get_group_id(0) % PLANTED_UNITS;\n"
    "#endif\n"
    "}\n" TERNARY(float, fma,
                  as_float(as_uint(fma(a, b, c)) ^
                           (planted_unit() == PLANTED_UNIT &&
                            planted_strikes(upsample(as_uint(a), as_uint(b)), as_uint(c), PLANTED_RARITY))
                               << PLANTED_BIT));

static int number(const char *fault, const char *source, const char *key, int fallback) {
    return (int)plan_number(fault, source, key, fallback);
}

static char *add_prefix(char *source, const char *prefix) {
    return source_rewrite(source, &(Miscompilation){.prefix = prefix});
}

static char *replace(char *source, const char *old, const char *new) {
    return source_rewrite(source, &(Miscompilation){.trigger = old, .replacement = new});
}

static char *plant_in_digests(char *source, const char *original) {
    const char *fault = "rare_on_unit";
    char text[1024];
    int operation = number(fault, original, "operation", -1);
    snprintf(
        text, sizeof text,
        DIGEST_MACRO
        "{ WORD right = result; stream_digest(&stream, field, right ^ (WORD)(stream.unit == %d && "
        "(%d || field == %d) && planted_strikes(right + field, upsample(key, counter), %d)) << %d); } //",
        number(fault, original, "unit", 0), operation < 0, operation, number(fault, original, "rarity", 0),
        number(fault, original, "bit", 0));
    return replace(source, DIGEST_MACRO, text);
}

static char *plant_in_fma(char *source, const char *original, int unit_count) {
    const char *fault = "rare_fma";
    char text[256];
    snprintf(text, sizeof text,
             "#define PLANTED_UNITS %d\n#define PLANTED_UNIT %d\n#define PLANTED_RARITY %d\n#define "
             "PLANTED_BIT %d\n",
             unit_count ? unit_count : 8, number(fault, original, "unit", 0),
             number(fault, original, "rarity", 0), number(fault, original, "bit", 0));
    return add_prefix(add_prefix(source, wrong_fma), text);
}

char *unit_faults_plant(char *source, const char *original) {
    if (!strstr(original, DIGEST_MACRO))
        return source;
    char text[128];
    int unit_count = number("numbered_units", original, "count", 0),
        slow = number("slow_unit", original, "unit", -1);
    if (unit_count) {
        snprintf(text, sizeof text, "return get_group_id(0) %% %d;", unit_count);
        source = replace(source, "return UNKNOWN_UNIT;", text);
    }
    if (slow >= 0) {
        snprintf(text, sizeof text, "stream->unit == %d ? 3000000 : 1000000", slow);
        source = replace(source, "nanoseconds() - stream->started", text);
    }
    bool in_digests = plan_fires("rare_on_unit", original), in_fma = plan_fires("rare_fma", original);
    if (in_digests)
        source = plant_in_digests(source, original);
    if (in_fma)
        source = plant_in_fma(source, original, unit_count);
    return in_digests || in_fma ? add_prefix(source, strikes) : source;
}
