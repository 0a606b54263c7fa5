#include <assert.h>

#include "fuzz/edits.h"

enum { STYLE_COUNT = 9, WHOLE_EDIT_COUNT = 4, EDITS_FOR_A_DIMENSION = 9 };
static_assert(LAST_STYLE == 1 << (STYLE_COUNT - 1), "each style has an edit");
static_assert(LAUNCH_EDIT_COUNT == STYLE_COUNT + WHOLE_EDIT_COUNT + 3 * EDITS_FOR_A_DIMENSION,
              "none is left out");

static void note_collective(Node *node, void *found) {
    *(bool *)found |= node->kind == NODE_COLLECTIVE;
}

static bool drop_style(Program *program, ProgramStyle style) {
    bool is_needed = false;
    if (style == STYLE_NEWEST_LANGUAGE)
        program_visit(program, KERNEL_FUNCTION, note_collective, &is_needed);
    if (is_needed || !(program->styles & style))
        return false;
    program->styles &= ~(unsigned)style;
    return true;
}

static bool lower(unsigned *number, unsigned wanted) {
    if (*number <= wanted)
        return false;
    *number = wanted;
    return true;
}

static bool edit_whole(Launch *launch, size_t number) {
    bool changed = false;
    if (number == 0) {
        for (size_t i = 0; i < 3; i++)
            changed |= lower(&launch->offset[i], 0);
    } else if (number == 1) {
        for (size_t i = 0; i < 3; i++)
            changed |= lower(&launch->groups[i], 1);
    } else if (number == 2 && launch->dimensions > 1) {
        unsigned items = launch_group_items(launch);
        *launch = (Launch){1, {items, 1, 1}, {launch_items(launch) / items, 1, 1}, {launch->offset[0], 0, 0}};
        changed = true;
    } else if (number == 3 && launch->dimensions > 1) {
        unsigned last = launch->dimensions - 1;
        changed = launch->local[last] == 1 && launch->groups[last] == 1 && !launch->offset[last];
        launch->dimensions -= changed;
    }
    return changed;
}

bool edit_launch(Program *program, size_t number) {
    static const unsigned sizes[EDITS_FOR_A_DIMENSION - 2] = {1, 2, 3, 4, 8, 16, 64};
    if (number < WHOLE_EDIT_COUNT)
        return edit_whole(&program->launch, number);
    number -= WHOLE_EDIT_COUNT;
    if (number < STYLE_COUNT)
        return drop_style(program, 1U << number);
    size_t dimension = (number - STYLE_COUNT) / EDITS_FOR_A_DIMENSION;
    size_t which = (number - STYLE_COUNT) % EDITS_FOR_A_DIMENSION;
    if (which < 2)
        return lower(&program->launch.groups[dimension], 1 + (unsigned)which);
    return lower(&program->launch.local[dimension], sizes[which - 2]);
}
