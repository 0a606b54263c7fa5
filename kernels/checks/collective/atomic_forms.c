#include "kernels/checks/collective/atomic_forms.h"

Variant *atomic_forms_plan(Plan *plan, Type type, unsigned form) {
    Variant *variant = plan_variant(plan, "%s", type_name(type));
    variant_define(variant, "T %s", type_name(type));
    variant_define(variant, "U %s", type_name(type_integer(type_size(type), false)));
    variant_define(variant, "ATOMIC_T atomic_%s", type_name(type));
    variant_define(variant, "BITS %u", type_bits(type));
    variant_define(variant, "IN_LOCAL %d", (form & IN_LOCAL) != 0);
    variant_define(variant, "C11 %d", (form & AS_C11) != 0);
    variant->type = type;
    variant->number = form;
    variant->needs = type_size(type) == 8 ? FEATURE_INT64_ATOMICS | FEATURE_INT64_EXTENDED_ATOMICS : 0;
    return variant;
}
