#include "report/c_data.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 90, LARGEST_DECIMAL = 1 << 20 };

void c_add_number(Text *out, uint64_t number) {
    bool is_poison = number == (uint8_t)POISON || number == (uint16_t)POISON;
    text_printf(out, number <= LARGEST_DECIMAL && !is_poison ? "%" PRIu64 : "0x%" PRIx64, number);
}

void c_add_values(Text *out, size_t size, const void *bytes, size_t count) {
    const char *newline = out->length ? memrchr(out->bytes, '\n', out->length) : NULL;
    size_t line_start = newline ? (size_t)(newline - out->bytes) : 0;
    for (size_t i = 0; i < count; i++) {
        bool wraps = i && out->length - line_start > LINE_WIDTH;
        line_start = wraps ? out->length : line_start;
        text_add(out, wraps ? ",\n        " : i ? ", " : "");
        c_add_number(out, type_load(type_integer(size, false), bytes, i));
    }
}

static void add_start(Text *out, const char *array, const char *function, const char *name, uint64_t value) {
    text_printf(out, "    %s = %s(&%s, ", array, function, name);
    c_add_number(out, value);
    text_add(out, ");");
}

/* Adds a floating value in decimal too, since its bits are hard to read. */
static void end_line(Text *out, Type type, uint64_t bits, bool is_single) {
    if (is_single && bits && type_is_float(type) && bits != (POISON & type_mask(type)))
        text_printf(out, " /* %.*g */", type == TYPE_DOUBLE ? 17 : 9, type_to_double(type, bits));
    text_add(out, "\n");
}

void c_add_array(Text *out, const char *array, const char *name, const Buffer *buffer, const Data *data,
                 Stretch kept) {
    Type type = buffer->type;
    if (data->kind == DATA_NONE)
        return;
    if (data->kind != DATA_BYTES) {
        add_start(out, array, data->kind == DATA_FILL ? "filled" : "counting", name, data->value);
        end_line(out, type, data->value, data->kind == DATA_FILL);
        return;
    }
    Outline outline = data_outline(data, type, kept.first, kept.count);
    add_start(out, array, "filled", name, outline.base);
    end_line(out, type, outline.base, true);
    for (size_t i = 0; i < outline.stretch_count; i++) {
        Stretch stretch = outline.stretches[i];
        text_printf(out, "    PUT(%s, %zu, uint%u_t, ", array, stretch.first, type_bits(type));
        c_add_values(out, type_size(type), (const char *)data->bytes + stretch.first * type_size(type),
                     stretch.count);
        text_add(out, ");");
        end_line(out, type, data_element(data, type, stretch.first), stretch.count == 1);
    }
    if (outline.period < kept.count)
        text_printf(out, "    repeat(&%s, %s, %zu, %zu, %zu);\n", name, array, kept.first, outline.period,
                    kept.count);
    free(outline.stretches);
}
