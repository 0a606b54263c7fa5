#include <stdio.h>

#include "kernels/floating/functions.h"
#include "kernels/floating/menu.h"

static Operation storage_operation(Type to, Type from, unsigned width, const char *verb, const char *suffix) {
    Operation operation = {
        .function = &half_storage_function, .result = to, .operands = {from}, .width = width};
    snprintf(operation.name, sizeof operation.name, "%s_half%s%s", verb, width_suffix(width), suffix);
    return operation;
}

/* The aligned forms exist for vectors, and would leave gaps between vectors of three. */
static bool has_aligned_form(unsigned width) {
    return width > 1 && width != 3;
}

static void add_load(Menu *menu, const char *verb) {
    Operation operation = storage_operation(TYPE_FLOAT, TYPE_HALF, menu->width, verb, "");
    menu_add(menu, &operation, "STORE(float, %s(item, (global const half *)first))", operation.name);
}

static void add_store(Menu *menu, Type from, const char *verb, Rounding rounding, const char *suffix) {
    Operation operation = storage_operation(TYPE_HALF, from, menu->width, verb, suffix);
    operation.rounding = rounding;
    menu_add(menu, &operation, "%s(LOAD(%s, first), place, (global half *)out)", operation.name,
             type_name(from));
}

static void add_stores(Menu *menu, Type from) {
    menu_begin_batch(menu, "store");
    add_store(menu, from, "vstore", ROUND_NEAREST, "");
    for (Rounding rounding = ROUND_NEAREST; rounding <= ROUND_DOWN; rounding++)
        add_store(menu, from, "vstore", rounding, rounding_suffix(rounding));
    if (has_aligned_form(menu->width))
        add_store(menu, from, "vstorea", ROUND_NEAREST, "");
}

static void plan_at(Plan *plan, unsigned width) {
    Menu menu = {.width = width, .in_slice = width > 1};
    menu_begin_batch(&menu, "load");
    add_load(&menu, "vload");
    if (has_aligned_form(width))
        add_load(&menu, "vloada");
    add_stores(&menu, TYPE_FLOAT);
    menu_plan(&menu, plan);
    if (width == 1 || plan->profile != PROFILE_QUICK)
        add_stores(&menu, TYPE_DOUBLE);
    menu_plan(&menu, plan);
}

static void plan(Plan *plan) {
    menu_plan_widths(plan, plan_at);
}

const Check arithmetic_half_storage = {
    .name = "arithmetic.half_storage",
    .description = "vload_half reads 16-bit floats exactly, and vstore_half rounds to them in each mode.",
    .source = "floating/operations.cl",
    .plan = plan,
    .make = batch_make,
};
