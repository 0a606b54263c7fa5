#include "kernels/checks/runtime/spirv_writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/case/build_method.h"

uint32_t spirv_id(SpirvWriter *writer) {
    return ++writer->last_id;
}

static void add_word(SpirvWriter *writer, uint32_t word) {
    text_printf(&writer->lines, " 0x%" PRIx32, word);
}

/* Four characters to a word, from the lowest byte up, and at least one zero. */
static void add_string(SpirvWriter *writer, const char *string) {
    size_t length = strlen(string);
    for (size_t at = 0; at <= length; at += 4) {
        uint32_t word = 0;
        for (size_t i = 0; i < 4 && at + i < length; i++)
            word |= (uint32_t)string[at + i] << 8 * i;
        add_word(writer, word);
    }
}

void spirv_add(SpirvWriter *writer, SpirvOp op, const char *name, const uint32_t *operands, size_t count,
               const char *string, size_t string_at) {
    size_t words = 1 + count + (string ? strlen(string) / 4 + 1 : 0);
    text_printf(&writer->lines, SPIRV_MARK "%s", name);
    add_word(writer, (uint32_t)words << 16 | op);
    for (size_t i = 0; i <= count; i++) {
        if (string && i == string_at)
            add_string(writer, string);
        if (i < count)
            add_word(writer, operands[i]);
    }
    text_add(&writer->lines, "\n");
}

uint32_t spirv_add_value(SpirvWriter *writer, SpirvOp op, const char *name, const uint32_t *operands,
                         size_t count) {
    uint32_t *all = xcalloc(count + 1, sizeof *all), id = spirv_id(writer);
    memcpy(all + 1, operands, count * sizeof *all);
    all[0] = operands[0];
    all[1] = id;
    spirv_add(writer, op, name, all, count + 1, NULL, 0);
    free(all);
    return id;
}

void spirv_finish(SpirvWriter *writer, Text *out) {
    /* The magic number, version 1.0, no generator, the bound of the ids, and a reserved word. */
    text_printf(out, SPIRV_MARK "Header 0x7230203 0x10000 0x0 0x%" PRIx32 " 0x0\n%s", writer->last_id + 1,
                writer->lines.bytes);
    free(text_take(&writer->lines));
}
