#include <string.h>

#include "kernels/harness/check.h"

typedef struct {
    const char *format, *arguments;
    const char *expected; /* with newlines between the forms that OpenCL allows */
} Line;

/* Each list ends with a zeroed line. */

static const Line integers[] = {
    {"%d %i", "-42 * i, 2147483647 * i", "-42 2147483647"},
    {"%d", "(-2147483647 - 1) * i", "-2147483648"},
    {"%u", "4294967295u * i", "4294967295"},
    {"%o %x %X", "511u * i, 0xabcdef01u * i, 0xabcdef01u * i", "777 abcdef01 ABCDEF01"},
    {"%d %u %x", "0 * i, 0u * i, 0u * i", "0 0 0"},
    {0},
};

static const Line integer_flags[] = {
    {"%6d|%-6d|%06d", "-42 * i, -42 * i, -42 * i", "   -42|-42   |-00042"},
    {"%+d|% d|%+ d", "7 * i, 7 * i, 7 * i", "+7| 7|+7"},
    {"%#o %#x %#X", "8u * i, 255u * i, 255u * i", "010 0xff 0XFF"},
    {"%.5d|%8.5d|%-8.5u", "-42 * i, 42 * i, 42u * i", "-00042|   00042|00042   "},
    {"%2d|%#010x", "12345 * i, 255u * i", "12345|0x000000ff"},
    {0},
};

static const Line integer_corners[] = {
    {"%.0d|%.d|%3.0u", "0 * i, 0 * i, 0u * i", "||   "},
    {"%#x|%#o|%#.0o", "0u * i, 0u * i, 0u * i", "0|0|0"},
    {"%08.3d|%-05d", "42 * i, 42 * i", "     042|42   "},
    {"%+u|% x", "5u * i, 10u * i", "5|a"},
    {0},
};

static const Line lengths[] = {
    {"%hhd %hhu %hhx", "(char)(-100 * i), (uchar)(200 * i), (uchar)(171 * i)", "-100 200 ab"},
    {"%hd %hu %ho", "(short)(-30000 * i), (ushort)(60000 * i), (ushort)(65535 * i)", "-30000 60000 177777"},
    {"%hhx %hx", "(char)(-1 * i), (short)(-1 * i)", "ff ffff"},
    {"%hhd %hd", "(uchar)(200 * i), (ushort)(60000 * i)", "-56 -5536"},
    {0},
};

static const Line longs[] = {
    {"%ld %li", "-9000000000L * i, 9223372036854775807L * i", "-9000000000 9223372036854775807"},
    {"%lu %lo", "18446744073709551615UL * i, 0x100000000UL * i", "18446744073709551615 40000000000"},
    {"%#lx %020lX", "0x123456789abcdefUL * i, 0xfedcba9876543210UL * i",
     "0x123456789abcdef 0000FEDCBA9876543210"},
    {"%d %ld %d", "1 * i, -2L * i, 3 * i", "1 -2 3"},
    {0},
};

static const Line fixed[] = {
    {"%f %F", "1.5f * f, -1024.125f * f", "1.500000 -1024.125000"},
    {"%.2f %.0f %.1f", "3.14159f * f, 2.75f * f, 9.96f * f", "3.14 3 10.0"},
    {"%f %f", "0.0f * f, -0.0f * f", "0.000000 -0.000000"},
    {"%.0f %f", "16777216.0f * f, 0.0000001f * f", "16777216 0.000000"},
    {"%d %f %d", "1 * i, 0.25f * f, 3 * i", "1 0.250000 3"},
    {0},
};

static const Line float_flags[] = {
    {"%9.2f|%-9.2f|%09.2f", "-1.25f * f, -1.25f * f, -1.25f * f", "    -1.25|-1.25    |-00001.25"},
    {"%+.1f|% .1f|%#.0f", "0.5f * f, 0.5f * f, 3.0f * f", "+0.5| 0.5|3."},
    {"%+012.2e|%-8g|%#.0e", "1536.0f * f, 0.5f * f, 4.0f * f", "+0001.54e+03|0.5     |4.e+00"},
    {0},
};

static const Line exponents[] = {
    {"%e %E", "1536.0f * f, -0.015625f * f", "1.536000e+03 -1.562500E-02"},
    {"%.2e %.0e", "9.999f * f, 7e20f * f", "1.00e+01 7e+20"},
    {"%e %.3e", "0.0f * f, 1.25e-30f * f", "0.000000e+00 1.250e-30"},
    {0},
};

static const Line general[] = {
    {"%g %g %g", "100000.0f * f, 1000000.0f * f, 0.5f * f", "100000 1e+06 0.5"},
    {"%g %G", "0.000244140625f * f, 0.00006103515625f * f", "0.000244141 6.10352E-05"},
    {"%.3g %.0g %#g", "1234.0f * f, 27.0f * f, 1.5f * f", "1.23e+03 3e+01 1.50000"},
    {"%g", "0.0f * f", "0"},
    {0},
};

/* The first digit may be any but 0. */
static const Line hexadecimal[] = {
    {"%.2a", "3.0f * f", "0x1.80p+1\n0x3.00p+0\n0x6.00p-1\n0xc.00p-2"},
    {"%.3A", "-0.0068359375f * f", "-0X1.C00P-8\n-0X3.800P-9\n-0X7.000P-10\n-0XE.000P-11"},
    {"%.1a", "0.0f * f", "0x0.0p+0"},
    {0},
};

static const Line not_finite[] = {
    {"%f", "INFINITY * f", "inf\ninfinity"},
    {"%E", "-INFINITY * f", "-INF\n-INFINITY"},
    {"%+g", "INFINITY * f", "+inf\n+infinity"},
    {"%010f", "INFINITY * f", "       inf\n  infinity"},
    {"%f", "NAN * f", "nan\n-nan\nnan(*\n-nan(*"},
    {"%F", "NAN * f", "NAN\n-NAN\nNAN(*\n-NAN(*"},
    {0},
};

static const Line doubles[] = {
    {"%.12f", "1.0000000001 * f", "1.000000000100"},
    {"%e %g", "1e300 * f, -2.5e-300 * f", "1.000000e+300 -2.5e-300"},
    {"%.0f", "9007199254740991.0 * f", "9007199254740991"},
    {"%d %.1f %.1f", "1 * i, 2.5 * f, 3.5f * f", "1 2.5 3.5"},
    {0},
};

static const Line characters[] = {
    {"%c%c%c", "'a' * i, ' ' * i, '%' * i", "a %"},
    {"%3c|%-3c|", "'x' * i, 'y' * i", "  x|y  |"},
    {"%c", "('z' + 256) * i", "z"},
    {0},
};

static const Line strings[] = {
    {"%s %d %s", "\"one\", 2 * i, \"three\"", "one 2 three"},
    {"%6s|%-6s|%2s", "\"abc\", \"abc\", \"abc\"", "   abc|abc   |abc"},
    {"%.2s|%5.1s|%.9s", "\"abc\", \"abc\", \"abc\"", "ab|    a|abc"},
    {"%s", "\"%d %% %s\"", "%d %% %s"},
    {0},
};

static const Line empty_strings[] = {
    {"%s|%3s|%d", "\"\", \"\", 1 * i", "|   |1"},
    {"%.0s|%d", "\"abc\", 2 * i", "|2"},
    {0},
};

static const Line percents[] = {
    {"%%%d", "5 * i", "%5"},
    {"%d%%", "6 * i", "6%"},
    {"%%d %d", "7 * i", "%d 7"},
    {"%%%%s %d %%%%", "8 * i", "%%s 8 %%"},
    {"%%%s%%%c%%", "\"a\", 'b' * i", "%a%b%"},
    {"%%v4hld %u", "9u * i", "%v4hld 9"},
    {0},
};

static const Line spare_arguments[] = {
    {"%d", "1 * i, 2 * i, 0.5f * f", "1"},
    {"none", "3 * i", "none"},
    {"%d", "4 * i", "4"},
    {0},
};

/* Any text will do for a pointer, but the arguments before it must be right. */
static const Line pointers[] = {
    {"%d %p", "1 * i, (global void *)out", "1 *"},
    {"%d %p", "2 * i, (private void *)&f", "2 *"},
    {"%d", "3 * i", "3"},
    {0},
};

static const Line char_vectors[] = {
    {"%v2hhd", "(char2)(-128, 127) * (char)i", "-128,127"},
    {"%v3hhu", "(uchar3)(1, 128, 255) * (uchar)i", "1,128,255"},
    {"%#v4hhx", "(uchar4)(250, 251, 252, 253) * (uchar)i", "0xfa,0xfb,0xfc,0xfd"},
    {"%v16hhX", "(uchar16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) * (uchar)i",
     "0,1,2,3,4,5,6,7,8,9,A,B,C,D,E,F"},
    {0},
};

static const Line short_vectors[] = {
    {"%v2hi", "(short2)(-32768, 32767) * (short)i", "-32768,32767"},
    {"%v3ho", "(ushort3)(8, 64, 65535) * (ushort)i", "10,100,177777"},
    {"%03v8hu", "(ushort8)(1, 2, 3, 4, 50, 60, 700, 8000) * (ushort)i", "001,002,003,004,050,060,700,8000"},
    {0},
};

static const Line int_vectors[] = {
    {"%+v2hld", "(int2)(-70000, 70000) * i", "-70000,+70000"},
    {"%v3hlu", "(uint3)(2, 3, 4000000000u) * (uint)i", "2,3,4000000000"},
    {"%-3v4hlx", "(uint4)(1, 16, 256, 4096) * (uint)i", "1  ,10 ,100,1000"},
    {0},
};

static const Line long_vectors[] = {
    {"%v2ld", "(long2)(-9000000000L, 9000000000L) * i", "-9000000000,9000000000"},
    {"%v3lx", "(ulong3)(1, 0x100000000UL, 0xffffffffffffffffUL) * (ulong)i", "1,100000000,ffffffffffffffff"},
    {0},
};

static const Line float_vectors[] = {
    {"%v2hlf", "(float2)(0.5f, -2.25f) * f", "0.500000,-2.250000"},
    {"%.1v3hle", "(float3)(1.0f, 20.0f, 0.5f) * f", "1.0e+00,2.0e+01,5.0e-01"},
    {"%5.2v4hlf", "(float4)(1.0f, 2.0f, 3.0f, 40.0f) * f", " 1.00, 2.00, 3.00,40.00"},
    {"%v8hlg", "(float8)(1.0f, 2.0f, 3.0f, 4.0f, 5.0f, 6.0f, 7.0f, 8.5f) * f", "1,2,3,4,5,6,7,8.5"},
    {0},
};

static const Line double_vectors[] = {
    {"%.10v2lf", "(double2)(1.0000000001, -2.5) * f", "1.0000000001,-2.5000000000"},
    {"%v3lG", "(double3)(1e100, 2.0, 3e-100) * f", "1E+100,2,3E-100"},
    {0},
};

static const Line wide_vectors[] = {
    {"%v16hld", "(int16)(0, -1, 2, -3, 4, -5, 6, -7, 8, -9, 10, -11, 12, -13, 14, -15) * i",
     "0,-1,2,-3,4,-5,6,-7,8,-9,10,-11,12,-13,14,-15"},
    {"%v8lu", "(ulong8)(1, 2, 3, 4, 5, 6, 7, 8000000000UL) * (ulong)i", "1,2,3,4,5,6,7,8000000000"},
    {0},
};

static const Line vectors_in_text[] = {
    {"%v2hld", "(int2)(1, 2) * i", "1,2"},
    {"%v3hhu %d %.1v3hlf %d", "(uchar3)(1, 2, 3) * (uchar)i, 4 * i, (float3)(5.0f, 6.0f, 7.0f) * f, 8 * i",
     "1,2,3 4 5.0,6.0,7.0 8"},
    {0},
};

static const Line halves[] = {
    {"%.2v4hf", "(half4)(0.5f, -1.25f, 3.0f, 1024.0f) * (half)f", "0.50,-1.25,3.00,1024.00"},
    {"%g", "(half)(0.75f * f)", "0.75"},
    {0},
};

/* Only this variant compares what printf returns, so that a wrong result hides no wrong format. */
static const Line result[] = {{"%d", "1 * i", "1"}, {0}};

typedef struct {
    const char *name;
    const Line *lines;
    uint32_t needs;
    bool is_bare; /* a driver that loses the text around a vector still has the vector's own form tested */
} Topic;

/* `quick` takes only the first. */
static const Topic topics[] = {
    {"percent", percents, 0, false},
    {"result", result, 0, false},
    {"integers", integers, 0, false},
    {"integer-flags", integer_flags, 0, false},
    {"integer-corners", integer_corners, 0, false},
    {"lengths", lengths, 0, false},
    {"longs", longs, FEATURE_INT64, false},
    {"fixed", fixed, 0, false},
    {"exponents", exponents, 0, false},
    {"general", general, 0, false},
    {"float-flags", float_flags, 0, false},
    {"hexadecimal", hexadecimal, 0, false},
    {"not-finite", not_finite, 0, false},
    {"doubles", doubles, FEATURE_FP64, false},
    {"halves", halves, FEATURE_FP16, true},
    {"characters", characters, 0, false},
    {"strings", strings, 0, false},
    {"empty-strings", empty_strings, 0, false},
    {"pointers", pointers, 0, false},
    {"spare-arguments", spare_arguments, 0, false},
    {"char-vectors", char_vectors, 0, true},
    {"short-vectors", short_vectors, 0, true},
    {"int-vectors", int_vectors, 0, true},
    {"long-vectors", long_vectors, FEATURE_INT64, true},
    {"float-vectors", float_vectors, 0, true},
    {"double-vectors", double_vectors, FEATURE_FP64, true},
    {"wide-vectors", wide_vectors, FEATURE_INT64, true},
    {"vectors-in-text", vectors_in_text, 0, false},
};

/* A bare line has a call with nothing but the format. */
static void add_call(Text *source, const Topic *topic, const Line *line) {
    text_printf(source,
                topic->is_bare ? " \\\n    printf(\"" PRINTED_MARK
                                 " %td [\"), printf(\"%s\", %s), result = printf(\"]\\n\");"
                               : " \\\n    result = printf(\"" PRINTED_MARK " %td [%s]\\n\", %s);",
                line - topic->lines, line->format, line->arguments);
}

static void plan(Plan *plan) {
    for (size_t i = 0; i < (plan->profile == PROFILE_QUICK ? 1 : COUNT_OF(topics)); i++) {
        Variant *variant = plan_variant(plan, "%s", topics[i].name);
        variant->data = topics[i].lines;
        variant->needs = topics[i].needs;
        text_add(&variant->preamble, "#define LINES");
        for (const Line *line = topics[i].lines; line->format; line++)
            add_call(&variant->preamble, &topics[i], line);
        text_add(&variant->preamble, "\n");
    }
}

static void add_line(TextList *lines, size_t number, const char *forms) {
    Text whole = {0};
    for (size_t length; *forms; forms += length + (forms[length] != '\0')) {
        length = strcspn(forms, "\n");
        text_printf(&whole, "%s" PRINTED_MARK " %zu [%.*s%s", whole.length ? "\n" : "", number, (int)length,
                    forms, forms[length - 1] == '*' ? "" : "]");
    }
    text_list_add(lines, whole.bytes);
    free(whole.bytes);
}

static bool has_other_numbers(const char *actual, const char *expected) {
    static const char digits[] = "-0123456789";
    for (;; actual++, expected++) {
        actual += strspn(actual, digits);
        expected += strspn(expected, digits);
        if (*actual != *expected || !*actual)
            return *actual == *expected;
    }
}

static void make(Case *test, CaseContext *context) {
    const Line *lines = context->variant->data;
    Buffer *returned = case_output(test, "printf's result", TYPE_INT, 1);
    case_launch(test, "print_lines", range_1d(1, 1), ARG_BUFFER(returned), ARG_UINT(1),
                ARG_UINT(type_from_double(TYPE_FLOAT, 1)));
    Comparison *printed = case_expect_printed(test);
    for (size_t i = 0; lines[i].format; i++)
        add_line(&printed->lines, i, lines[i].expected);
    if (lines == wide_vectors)
        case_model(test, (FaultModel){"stray_numbers", "the line has the right form, but other numbers",
                                      .explains_line = has_other_numbers});
    if (lines == result)
        expect_value(case_expect(test, returned), 0, 0);
}

const Check runtime_printf = {
    .name = "runtime.printf",
    .description = "A kernel's printf has every conversion, flag, width, precision, length and vector form "
                   "of OpenCL C, and returns 0.",
    .source = "runtime/printf.cl",
    .needs = FEATURE_PRINTF,
    .plan = plan,
    .make = make,
};
