#include "kernels/fuzzer/language/reduce.h"

#include <stdlib.h>
#include <sys/param.h>

#include "common/util/random.h"
#include "kernels/fuzzer/language/edits.h"
#include "kernels/fuzzer/language/interpret.h"
#include "kernels/fuzzer/language/render.h"

enum { MAX_CHUNK = 16 };

/* A pass with no `edit` simplifies the launch. */
typedef struct {
    NodeEdit *edit;
    unsigned choice;
} ReducerPass;

/* What removes whole lines comes first, since every later trial is the cheaper for it. */
static const ReducerPass passes[] = {
    {edit_remove_statement, 0}, {NULL, 0},
    {edit_unwrap, 0},           {edit_unwrap, 1},
    {edit_inline_call, 1},      {edit_inline_call, 0},
    {edit_remove_variable, 0},  {edit_observe_early, 0},
    {edit_to_scalars, 0},       {edit_to_literal, 0},
    {edit_remove_statement, 0}, {edit_to_index, 0},
    {edit_to_operand, 0},       {edit_to_operand, 1},
    {edit_to_operand, 2},       {edit_to_operand, 3},
    {edit_inline_variable, 0},  {edit_inline_variable, 1},
    {edit_unwrap, 2},           {edit_unwrap, 3},
    {edit_drop_argument, 2},    {edit_drop_argument, 1},
    {edit_drop_argument, 0},    {edit_plain_variable, 0},
    {edit_plain_variable, 1},   {edit_plain_variable, 2},
    {edit_plain_variable, 3},   {edit_drop_fuel, 0},
    {edit_to_literal, 1},       {edit_to_literal, 2},
    {edit_smaller_literal, 1},  {edit_observe_condition, 0},
};

typedef struct {
    const Reduction *reduction;
    Program *best;
    uint64_t *tried; /* hashes of the candidates that had no fault */
    size_t tried_count;
    bool out_of_time;
} Reducer;

typedef struct {
    const Program *program;
    uint64_t weight;
} ProgramWeight;

static unsigned weigh_variable(const Variable *variable) {
    return (variable->layout.count ? 8 : 0) + (variable->layout.type.lanes ? 0 : 16) +
           4 * variable->is_volatile;
}

static void add_weight(Node *node, void *context) {
    ProgramWeight *scale = context;
    const Variable *variable = &scale->program->variables[node->variable];
    if (node->kind == NODE_LITERAL)
        scale->weight += node->value <= 1 || (type_is_float(node->type.scalar) &&
                                              type_to_double(node->type.scalar, node->value) == 1)
                             ? 1
                             : 2;
    else if (node->kind == NODE_PLACE)
        scale->weight += node->variable == VARIABLE_ID ? 3 : variable->space == SPACE_OUTPUT ? 4 : 8;
    else if (node->kind == NODE_CONVERT)
        scale->weight += 2;
    else
        scale->weight += node->kind == NODE_BLOCK ? 4 : node_is_statement(node) ? 40 : 6;
    scale->weight += node->type.lanes > 1 ? 3 : 0;
    scale->weight += node->kind == NODE_DECLARE ? weigh_variable(variable) : 0;
    scale->weight += node->kind == NODE_CALL || node->kind == NODE_COLLECTIVE ? 120 : 0;
    /* A branch outweighs the output that may take its place. */
    scale->weight += node->kind == NODE_IF || node->kind == NODE_SWITCH || node_is_loop(node) ? 8 : 0;
    scale->weight += node_is_loop(node) && node->form != FUEL_NONE;
}

/* Every step lowers this, so reduction ends. */
static uint64_t weigh(const Program *program) {
    const Launch *launch = &program->launch;
    ProgramWeight scale = {program, 0};
    program_visit(program, KERNEL_FUNCTION, add_weight, &scale);
    return scale.weight * 1024 + launch_items(launch) + launch->dimensions +
           (launch->offset[0] || launch->offset[1] || launch->offset[2]) +
           (unsigned)__builtin_popcount(program->styles);
}

static uint64_t identify(const Program *program) {
    Text source = {0};
    render_program(&source, program, "");
    uint64_t hash = hash_bytes(hash_text(program->styles, source.bytes), &program->launch, sizeof(Launch));
    free(source.bytes);
    return hash;
}

static bool was_tried(const Reducer *reducer, uint64_t hash) {
    for (size_t i = 0; i < reducer->tried_count; i++)
        if (reducer->tried[i] == hash)
            return true;
    return false;
}

static bool descend(EditSite *site, Node *parent, size_t *left) {
    for (size_t i = 0; i < parent->child_count; i++) {
        if (!(*left)--) {
            *site = (EditSite){site->program, site->function, parent, parent->children[i], i};
            return true;
        }
        if (descend(site, parent->children[i], left))
            return true;
    }
    return false;
}

/* Nodes are numbered with parents first, so an edit moves none that come before it. */
static bool find_site(Program *program, size_t number, EditSite *site) {
    bool called[MAX_FUNCTIONS];
    program_find_called(program, KERNEL_FUNCTION, called);
    for (*site = (EditSite){.program = program}; site->function < MAX_FUNCTIONS; site->function++)
        if (called[site->function] && descend(site, program->functions[site->function].body, &number))
            return true;
    return false;
}

/* A copy with the first edit from `*place` on that leaves it valid and lighter, or NULL. */
static Program *edit_once(const Program *program, ReducerPass pass, size_t *place) {
    uint64_t weight = weigh(program);
    Program *copy = program_copy(program);
    for (EditSite site; pass.edit ? find_site(copy, *place, &site) : *place < LAUNCH_EDIT_COUNT; ++*place) {
        if (!(pass.edit ? pass.edit(&site, pass.choice) : edit_launch(copy, *place)))
            continue;
        if (weigh(copy) < weight && !interpret(copy, NULL))
            return copy;
        program_free(copy);
        copy = program_copy(program);
    }
    program_free(copy);
    return NULL;
}

/* A pass's position: it next tries `chunk` edits at once, from `place` on. */
typedef struct {
    size_t place;
    unsigned chunk;
} PassCursor;

/* Advances the cursor as if the candidate will pass. `after` gets the position to use if it fails. */
static Program *next_candidate(const Reducer *reducer, ReducerPass pass, PassCursor *cursor,
                               PassCursor *after) {
    Program *candidate = edit_once(reducer->best, pass, &cursor->place);
    unsigned done = 1;
    *after = (PassCursor){cursor->place, MIN(2 * cursor->chunk, MAX_CHUNK)};
    for (Program *further;
         candidate && done < cursor->chunk && (further = edit_once(candidate, pass, &after->place)); done++) {
        program_free(candidate);
        candidate = further;
    }
    cursor->place += done == 1;
    cursor->chunk = MAX(done / 2, 1);
    return candidate;
}

/* Takes ownership of the candidates. Returns the place of the one that is now the best, or a TrialEnd. */
static int try_candidates(Reducer *reducer, Program **candidates, size_t count) {
    int found = reducer->reduction->find_faulty(candidates, count, reducer->reduction->context);
    reducer->out_of_time = found == TRIAL_OUT_OF_TIME;
    if (found >= 0)
        program_free(reducer->best);
    for (int i = 0; i < (int)count; i++) {
        if (i < found || found == TRIAL_NONE_FAILS)
            *APPEND(reducer->tried, reducer->tried_count) = identify(candidates[i]);
        if (i == found)
            reducer->best = candidates[i];
        else
            program_free(candidates[i]);
    }
    return found;
}

static void remove_dead_variables(Reducer *reducer, unsigned kept_output) {
    Program *candidate = program_copy(reducer->best);
    if (!reducer->out_of_time && edit_remove_dead(candidate, kept_output) &&
        !was_tried(reducer, identify(candidate)) && !interpret(candidate, NULL))
        try_candidates(reducer, &candidate, 1);
    else
        program_free(candidate);
}

static void run_pass(Reducer *reducer, ReducerPass pass) {
    PassCursor cursor = {0, 2};
    /* Candidates after the first failing one are built for nothing, so fewer are made while failures are
     * frequent. */
    for (size_t wanted = 3; !reducer->out_of_time;) {
        Program *candidates[MAX_CANDIDATES];
        PassCursor afters[MAX_CANDIDATES];
        size_t count = 0;
        while (count < wanted && (candidates[count] = next_candidate(reducer, pass, &cursor, &afters[count])))
            if (was_tried(reducer, identify(candidates[count])))
                program_free(candidates[count]);
            else
                count++;
        if (!count)
            return;
        int found = try_candidates(reducer, candidates, count);
        cursor = found >= 0 ? afters[found] : cursor;
        wanted = MIN(found >= 0 ? (size_t)found + 3 : 2 * wanted, MAX_CANDIDATES);
    }
}

bool reduce(Program **program, const Reduction *reduction) {
    Reducer reducer = {.reduction = reduction, .best = *program};
    interpret(reducer.best, NULL);
    remove_dead_variables(&reducer, reduction->wrong_output);
    /* It ends once every pass in turn has changed nothing. */
    for (size_t i = 0, idle = 0; idle < COUNT_OF(passes) && !reducer.out_of_time;
         i = (i + 1) % COUNT_OF(passes)) {
        uint64_t before = weigh(reducer.best);
        if (passes[i].edit != edit_drop_fuel || !reduction->keeps_fuel)
            run_pass(&reducer, passes[i]);
        remove_dead_variables(&reducer, 0);
        idle = weigh(reducer.best) < before ? 0 : idle + 1;
    }
    *program = reducer.best;
    free(reducer.tried);
    return !reducer.out_of_time;
}
