#include <stdio.h>

#include "kernels/floating/functions.h"
#include "kernels/floating/menu.h"

/* A menu ends with the pair that reaches this. Rusticl miscompiles much longer switches, which would hide
 * every conversion in them. */
enum { MENU_OPERATIONS = 56, PAIR_COUNT = TYPE_COUNT * TYPE_COUNT };

static Operation conversion(Type to, Type from, unsigned width, bool saturates) {
    return (Operation){.function = &conversion_function,
                       .result = to,
                       .operands = {from},
                       .width = width,
                       .rounding = type_is_float(to) ? ROUND_NEAREST : ROUND_TO_ZERO,
                       .saturates = saturates};
}

static void add_call(Menu *menu, Operation operation, const char *suffix) {
    const char *to = type_name(operation.result);
    snprintf(operation.name, sizeof operation.name, "convert_%s%s%s%s", to, width_suffix(operation.width),
             operation.saturates ? "_sat" : "", suffix);
    menu_add(menu, &operation, "STORE(%s, %s(LOAD(%s, first)))", to, operation.name,
             type_name(operation.operands[0]));
}

static void add_modes(Menu *menu, Operation operation) {
    add_call(menu, operation, "");
    /* Between integers a rounding mode changes nothing, so scalars suffice to show that it is accepted. */
    if (menu->width > 1 && !type_is_float(operation.result) && !type_is_float(operation.operands[0]))
        return;
    for (operation.rounding = ROUND_NEAREST; operation.rounding <= ROUND_DOWN; operation.rounding++)
        add_call(menu, operation, rounding_suffix(operation.rounding));
}

static void add_pair(Menu *menu, Type to, Type from) {
    Operation plain = conversion(to, from, menu->width, false);
    menu_begin_batch(menu, type_name(to));
    add_modes(menu, plain);
    if (!type_is_float(to))
        add_modes(menu, conversion(to, from, menu->width, true));
    if (menu->width == 1) {
        snprintf(plain.name, sizeof plain.name, "(%s)a", type_name(to));
        menu_add(menu, &plain, "STORE(%s, (%s)LOAD(%s, first))", type_name(to), type_name(to),
                 type_name(from));
    }
}

/* The pairs that programs use most, and that drivers have got wrong most. */
static bool is_always_taken(Type to, Type from) {
    static const Type pairs[][2] = {
        {TYPE_INT, TYPE_FLOAT},   {TYPE_UINT, TYPE_FLOAT},   {TYPE_UCHAR, TYPE_FLOAT},
        {TYPE_LONG, TYPE_FLOAT},  {TYPE_FLOAT, TYPE_INT},    {TYPE_FLOAT, TYPE_UINT},
        {TYPE_FLOAT, TYPE_LONG},  {TYPE_FLOAT, TYPE_ULONG},  {TYPE_UCHAR, TYPE_INT},
        {TYPE_INT, TYPE_LONG},    {TYPE_FLOAT, TYPE_DOUBLE}, {TYPE_INT, TYPE_DOUBLE},
        {TYPE_DOUBLE, TYPE_LONG}, {TYPE_CHAR, TYPE_INT},     {TYPE_SHORT, TYPE_INT},
        {TYPE_UINT, TYPE_INT},    {TYPE_INT, TYPE_UINT},     {TYPE_SHORT, TYPE_FLOAT},
        {TYPE_ULONG, TYPE_FLOAT}, {TYPE_LONG, TYPE_DOUBLE},  {TYPE_DOUBLE, TYPE_FLOAT},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] == to && pairs[i][1] == from)
            return true;
    return false;
}

/* A menu is skipped as a whole, so pairs that need more of a device get menus of their own. */
static size_t menu_number(Type to, Type from) {
    return to == TYPE_HALF || from == TYPE_HALF       ? (to == TYPE_DOUBLE || from == TYPE_DOUBLE ? 0 : 1)
           : to == TYPE_DOUBLE || from == TYPE_DOUBLE ? 2
                                                      : 3;
}

static void plan_pairs(Plan *plan, unsigned width, bool in_slice) {
    Menu menus[4];
    for (size_t i = 0; i < COUNT_OF(menus); i++)
        menus[i] = (Menu){.width = width, .in_slice = in_slice};
    for (unsigned pair = 0; pair < PAIR_COUNT; pair++) {
        Type from = pair / TYPE_COUNT, to = pair % TYPE_COUNT;
        bool fixed = width == 1 && is_always_taken(to, from);
        bool taken = plan_takes(plan, pair * SLICE_COUNT / PAIR_COUNT) ||
                     (width > 1 && to == TYPE_INT && from == TYPE_FLOAT);
        if (in_slice ? fixed || !taken : !fixed)
            continue;
        Menu *menu = &menus[menu_number(to, from)];
        add_pair(menu, to, from);
        if (menu->operation_count >= MENU_OPERATIONS)
            menu_plan(menu, plan);
    }
    for (size_t i = 0; i < COUNT_OF(menus); i++)
        menu_plan(&menus[i], plan);
}

static void plan_conversions(Plan *plan) {
    plan_pairs(plan, 1, false);
    plan_pairs(plan, 1, true);
    for (size_t i = 0; i < VECTOR_WIDTH_COUNT; i++)
        if (plan->profile != PROFILE_QUICK || vector_widths[i] == plan_width(plan))
            plan_pairs(plan, vector_widths[i], true);
}

const Check arithmetic_conversions = {
    .name = "arithmetic.conversions",
    .description = "Conversions between all integer and floating types are right in every rounding mode, "
                   "with and without saturation. A variant names the result's type first.",
    .source = "floating/operations.cl",
    .plan = plan_conversions,
    .make = batch_make,
};

static void plan_nans_at(Plan *plan, unsigned width) {
    Menu menu = {.width = width, .inputs = INPUTS_NANS};
    for (Type from = TYPE_HALF; from <= TYPE_DOUBLE; from++) {
        for (Type to = TYPE_CHAR; to <= TYPE_ULONG; to++) {
            Operation operation = conversion(to, from, width, true);
            operation.function = &nan_conversion_function;
            menu_begin_batch(&menu, type_name(to));
            if (plan->profile == PROFILE_QUICK)
                add_call(&menu, operation, "");
            else
                add_modes(&menu, operation);
        }
        menu_plan(&menu, plan);
    }
}

static void plan_nans(Plan *plan) {
    plan_nans_at(plan, 1);
    if (plan->profile != PROFILE_QUICK)
        plan_nans_at(plan, 2);
}

const Check arithmetic_saturated_nan = {
    .name = "arithmetic.saturated_nan",
    .description = "A saturating conversion to an integer turns NaN into 0.",
    .source = "floating/operations.cl",
    .plan = plan_nans,
    .make = batch_make,
};
