/* Where a program's values live, and the search for races between the items that share them. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "fuzz/machine.h"
#include "fuzz/values.h"

/* The accesses of one kind to one element. */
typedef struct {
    bool happened, by_several; /* several items in `epoch` */
    unsigned first_group, item;
    uint32_t epoch;
} Touch;

struct History {
    Touch touches[ACCESS_KIND_COUNT];
    unsigned last_user; /* one more than the item's id, or 0 */
    bool has_several_users, is_changed;
};

static size_t cell_count(Layout layout) {
    return (size_t)layout.type.lanes * MAX(layout.count, 1);
}

static void open_shared(Machine *machine, unsigned number) {
    const Variable *variable = &machine->program->variables[number];
    size_t count = cell_count(variable->layout);
    uint64_t *cells = machine->shared_cells[number] = xcalloc(count, sizeof *cells);
    for (size_t i = 0; variable->space != SPACE_LOCAL && i < count; i++)
        cells[i] = variable->space == SPACE_ARGUMENT ? variable->value : values_initial(variable, i);
    if (variable->space == SPACE_LOCAL || variable->space == SPACE_OUTPUT)
        machine->histories[number] = xcalloc(variable->layout.count, sizeof(History));
}

void machine_open(Machine *machine, const Program *program) {
    *machine = (Machine){.program = program, .group_items = launch_group_items(&program->launch)};
    for (unsigned i = 0; i < program->member_count; i++) {
        machine->member_homes[i] = machine->record_size;
        machine->record_size += cell_count(program->members[i]);
    }
    bool used[MAX_VARIABLES];
    program_find_used(program, KERNEL_FUNCTION, used);
    for (unsigned i = 0; i < program->variable_count; i++) {
        const Variable *variable = &program->variables[i];
        machine->homes[i] = machine->private_size;
        if (variable->space < SPACE_LOCAL || variable->space == SPACE_INDEX)
            machine->private_size +=
                variable->layout.type.lanes ? cell_count(variable->layout) : machine->record_size;
        else if (used[i])
            open_shared(machine, i);
    }
    machine->private_cells = xcalloc(machine->private_size * machine->group_items, sizeof(uint64_t));
}

void machine_close(Machine *machine) {
    for (unsigned i = 0; i < MAX_VARIABLES; i++) {
        free(machine->shared_cells[i]);
        free(machine->histories[i]);
    }
    free(machine->private_cells);
}

void machine_begin_group(Machine *machine, unsigned group) {
    machine->group = group;
    machine->local_epoch++;
    machine->global_epoch++;
    for (unsigned i = 0; i < machine->program->variable_count; i++) {
        const Variable *variable = &machine->program->variables[i];
        if (variable->space == SPACE_LOCAL && machine->histories[i])
            memset(machine->histories[i], 0, variable->layout.count * sizeof(History));
    }
    for (machine->item = 0; machine->item < machine->group_items; machine->item++) {
        *machine_private(machine, VARIABLE_LID) = machine->item;
        *machine_private(machine, VARIABLE_ID) = (uint64_t)group * machine->group_items + machine->item;
    }
}

void machine_object(Machine *machine, const char *objection) {
    if (!machine->objection)
        machine->objection = objection;
}

uint64_t *machine_private(Machine *machine, unsigned variable) {
    return machine->private_cells + machine->item * machine->private_size + machine->homes[variable];
}

/* Nothing orders two groups, and only a barrier with the right fence orders two items. */
static bool is_unordered(const Machine *machine, const Touch *touch, uint32_t epoch) {
    return touch->happened &&
           (touch->first_group != machine->group ||
            (touch->epoch == epoch && (touch->by_several || touch->item != machine->item)));
}

/* Each item has a pointer of its own, so not even a barrier lets two share what one of them changes. */
static void note_restricted_access(Machine *machine, History *history, Access access) {
    unsigned user = machine->group * machine->group_items + machine->item + 1;
    history->has_several_users |= history->last_user && history->last_user != user;
    history->is_changed |= access != ACCESS_READ;
    history->last_user = user;
    if (history->has_several_users && history->is_changed)
        machine_object(machine, "two items share memory through restricted pointers");
}

static void note_access(Machine *machine, History *history, Space space, Access access) {
    uint32_t epoch = space == SPACE_LOCAL ? machine->local_epoch : machine->global_epoch;
    for (Access other = 0; other < ACCESS_KIND_COUNT; other++)
        if ((other != access || access == ACCESS_WRITE) &&
            is_unordered(machine, &history->touches[other], epoch))
            machine_object(machine, "two items race");
    if (space == SPACE_LOCAL && access != ACCESS_WRITE && !history->touches[ACCESS_WRITE].happened)
        machine_object(machine, "local memory is read before it is written");
    if (space == SPACE_OUTPUT && machine->program->styles & STYLE_RESTRICT)
        note_restricted_access(machine, history, access);
    Touch *touch = &history->touches[access];
    *touch =
        (Touch){.happened = true,
                .by_several = touch->epoch == epoch && (touch->by_several || touch->item != machine->item),
                .first_group = touch->happened ? touch->first_group : machine->group,
                .item = machine->item,
                .epoch = epoch};
}

uint64_t *machine_locate(Machine *machine, Node *place, Access access) {
    if (place->kind == NODE_SWIZZLE)
        return machine_locate(machine, place->kids[0], access) + place->value;
    const Variable *variable = &machine->program->variables[place->variable];
    uint64_t index = place->kid_count ? machine_scalar(machine, place->kids[0]) : 0;
    if (index && index >= program_layout(machine->program, place).count) {
        machine_object(machine, "an index is out of bounds");
        index = 0;
    }
    machine->reaches[place->variable] = MAX(machine->reaches[place->variable], (unsigned)index + 1);
    uint64_t *cells = machine->shared_cells[place->variable];
    if (!cells)
        cells = machine_private(machine, place->variable) + machine->member_homes[place->value];
    if (machine->histories[place->variable])
        note_access(machine, &machine->histories[place->variable][index], variable->space, access);
    return cells + index * place->type.lanes;
}
