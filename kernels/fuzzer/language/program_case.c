#include "kernels/fuzzer/language/program_case.h"

#include <stdlib.h>

#include "kernels/fuzzer/language/interpret.h"
#include "kernels/fuzzer/language/render.h"
#include "kernels/fuzzer/language/values.h"

static const char *keep(Case *test, char *text) {
    const char *copy = case_text(test, "%s", text);
    free(text);
    return copy;
}

/* The buffers of an earlier launch have its suffix in their names, and are not compared. */
static Argument make_argument(Case *test, const Program *program, unsigned number, const Answers *answers,
                              const char *earlier_suffix) {
    const Variable *variable = &program->variables[number];
    Type type = variable->layout.type.scalar;
    if (variable->space == SPACE_ARGUMENT) {
        void *bytes = case_alloc(test, 1, type_size(type));
        type_store(type, bytes, 0, variable->value);
        return ARG_BYTES(bytes, type_size(type));
    }
    const char *name = keep(test, render_name(program, number));
    if (earlier_suffix)
        name = case_text(test, "%s%s", name, earlier_suffix);
    size_t count = (size_t)answers->reaches[number] * variable->layout.type.lanes;
    if (variable->space == SPACE_INPUT) {
        Buffer *input = case_input(test, name, type, count);
        for (size_t i = 0; i < count; i++)
            buffer_set(input, i, values_initial(variable, i));
        return ARG_BUFFER(input);
    }
    Buffer *output = case_output(test, name, type, count);
    if (earlier_suffix)
        return ARG_BUFFER(output);
    Comparison *comparison = case_expect(test, output);
    for (size_t i = 0; i < count; i++)
        expect_value(comparison, i, answers->outputs[number][i]);
    return ARG_BUFFER(output);
}

bool program_add_launch(Case *test, const Program *program, const char *suffix, LaunchRole role) {
    Answers answers;
    if (interpret(program, &answers))
        return false;
    unsigned variables[MAX_VARIABLES];
    Argument arguments[MAX_VARIABLES];
    size_t count = render_arguments(program, variables);
    for (size_t i = 0; i < count; i++)
        arguments[i] =
            make_argument(test, program, variables[i], &answers, role == LAUNCH_EARLIER ? suffix : NULL);
    const Launch *launch = &program->launch;
    Range range = {.dimensions = launch->dimensions};
    for (unsigned i = 0; i < 3; i++) {
        range.local[i] = launch->local[i];
        range.global[i] = (uint64_t)launch->local[i] * launch->groups[i];
        range.offset[i] = launch->offset[i];
    }
    poison_state_add_launch(test, program->poison, suffix);
    case_launch_with(test, case_text(test, KERNEL_NAME "%s", suffix), range, arguments, count);
    answers_clear(&answers);
    return true;
}

Case *program_empty_case(const Program *program, const char *source) {
    Case *test = case_new("", "");
    test->source = case_text(test, "%s", source);
    test->options = keep(test, render_options(program));
    test->seeded = true;
    return test;
}

Case *program_case(const Program *program, const char *source, const char *suffix) {
    Case *test = program_empty_case(program, source);
    if (program_add_launch(test, program, suffix, LAUNCH_COMPARED))
        return test;
    case_free(test);
    return NULL;
}

Case *program_case_alone(const Program *program) {
    Text source = {0};
    render_program(&source, program, "");
    Case *test = program_case(program, source.bytes, "");
    free(source.bytes);
    return test;
}

unsigned program_find_output(const Program *program, const char *name) {
    unsigned variables[MAX_VARIABLES], found = 0;
    for (size_t i = 0, count = render_arguments(program, variables); i < count; i++) {
        char *own = render_name(program, variables[i]);
        if (program->variables[variables[i]].space == SPACE_OUTPUT && text_equal(own, name))
            found = variables[i];
        free(own);
    }
    return found;
}
