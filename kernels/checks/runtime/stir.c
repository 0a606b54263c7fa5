#include "kernels/checks/runtime/stir.h"

Step *stir_launch(Case *test, CaseContext *context, const Buffer *to, const Buffer *from) {
    uint64_t local = context_group_size(context, 64), items = MIN(to->count, from->count);
    uint32_t factor = (uint32_t)context_random(context) | 1;
    uint8_t *target = mirror_target(test, to);
    const uint8_t *source = mirror_source(test, from);
    for (size_t i = 0; i < items; i++)
        type_store(TYPE_UINT, target, i,
                   factor * type_load(TYPE_UINT, target, i) + type_load(TYPE_UINT, source, i));
    return case_launch(test, "stir", range_1d(round_up(items, local), local), ARG_BUFFER(to),
                       ARG_BUFFER(from), ARG_UINT(factor), ARG_UINT(items));
}
