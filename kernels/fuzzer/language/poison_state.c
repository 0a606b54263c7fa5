#include "kernels/fuzzer/language/poison_state.h"

#include <sys/param.h>

enum { VECTOR_BYTES = 64, MAX_TILE_VECTORS = 128 };
/* Under 1 KiB, beyond which NVIDIA's driver enlarges the stack of every thread that the card can hold. */
enum { OWN_VECTORS = 12 };
/* Each thread that a unit can hold has private memory of its own, and the next kernel may get any. */
enum { GPU_UNIT_ITEMS = 2048, GPU_UNIT_GROUPS = 8, CPU_UNIT_ITEMS = 64, MAX_UNITS = 1024 };

StatePoison poison_state_for(const Device *device) {
    unsigned units = (unsigned)MAX(MIN(device->limits.compute_units, MAX_UNITS), 1);
    uint64_t gpu_items = MIN(GPU_UNIT_GROUPS * MAX(device->limits.max_group_size, 1), GPU_UNIT_ITEMS);
    uint64_t vectors = MIN(device->limits.local_memory / 2 / VECTOR_BYTES, MAX_TILE_VECTORS);
    return (StatePoison){.items = units * (device->type == DEVICE_CPU ? CPU_UNIT_ITEMS : (unsigned)gpu_items),
                         .tile_vectors = (unsigned)MAX(vectors, 1)};
}

/* Keeps 128 words in registers across the second barrier. It is a separate kernel because few such threads
 * fit on a compute unit, too few to poison all private memory. */
static void render_register_poison(Text *out, const char *suffix) {
    text_printf(out,
                "kernel void litter_registers%s(global uint16 *out, uint pick) {\n"
                "    local volatile uint16 cell;\n"
                "    if (get_local_id(0) == 0) cell = (uint16)(0xdeadbeefu);\n"
                "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                "    uint16 a = cell, b = cell, c = cell, d = cell, e = cell, f = cell, g = cell, h = cell;\n"
                "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                "    if (pick < %du) *out = (((cell * a ^ b) * c ^ d) * e ^ f) * g ^ h;\n"
                "}\n",
                suffix, OWN_VECTORS);
}

/* A kernel's last line never runs, but keeps the compiler from dropping the rest. */
void poison_state_render(Text *out, StatePoison poison, const char *suffix) {
    if (!poison.items)
        return;
    text_printf(out,
                "kernel void litter%s(global uint16 *out, uint pick) {\n"
                "    volatile uint16 own[%d];\n"
                "    local volatile uint16 tile[%u];\n"
                "    for (uint i = 0; i < %du; i++) own[i] = (uint16)(0xdeadbeefu);\n"
                "    for (uint i = get_local_id(0); i < %uu; i += get_local_size(0)) "
                "tile[i] = (uint16)(0xdeadbeefu);\n"
                "    if (pick < %du) *out = own[pick] + tile[pick %% %uu];\n"
                "}\n",
                suffix, OWN_VECTORS, poison.tile_vectors, OWN_VECTORS, poison.tile_vectors, OWN_VECTORS,
                poison.tile_vectors);
    render_register_poison(out, suffix);
}

void poison_state_add_launch(Case *test, StatePoison poison, const char *suffix) {
    if (!poison.items)
        return;
    Buffer *unused = case_output(test, "litter", TYPE_UINT, VECTOR_BYTES / sizeof(uint32_t));
    case_launch(test, case_text(test, "litter%s", suffix), range_1d(poison.items, 0), ARG_BUFFER(unused),
                ARG_UINT(OWN_VECTORS));
    case_launch(test, case_text(test, "litter_registers%s", suffix), range_1d(poison.items, 0),
                ARG_BUFFER(unused), ARG_UINT(OWN_VECTORS));
}
