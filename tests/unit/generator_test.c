/* Generated programs are valid and varied, and the reducer finds the core of a fault. No device takes part.
 */
#include "tests/unit/unit.h"

#include "common/util/random.h"
#include "kernels/fuzzer/language/constructs.h"
#include "kernels/fuzzer/language/generate_program.h"
#include "kernels/fuzzer/language/interpret.h"
#include "kernels/fuzzer/language/reduce.h"
#include "kernels/fuzzer/language/render.h"

static const DeviceLimits able = {.c_version = 300,
                                  .max_group_size = 256,
                                  .max_item_sizes = {256, 256, 64},
                                  .local_memory = 32768,
                                  .features = UINT32_MAX};

static char *source_of(const Program *program) {
    Text source = {0};
    render_program(&source, program, "");
    return text_take(&source);
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

TEST(programs_are_valid_by_construction_and_have_every_construct) {
    uint64_t constructs = 0;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        Program *program = generate_program(seed, &able, false);
        const char *invalid_reason = interpret(program, NULL);
        if (invalid_reason)
            fail_msg("seed %u: %s", (unsigned)seed, invalid_reason);
        constructs |= constructs_of(program);
        program_free(program);
    }
    Text names = {0};
    constructs_name(&names, ~constructs & ((UINT64_C(1) << 54) - 1));
    assert_string_equal(names.bytes, "twin");
    free(names.bytes);
}

TEST(a_seed_gives_one_program_in_which_every_loop_has_fuel) {
    size_t loops = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        Program *first = generate_program(seed, &able, false), *second = generate_program(seed, &able, false);
        char *source = source_of(first), *again = source_of(second);
        assert_string_equal(source, again);
        size_t count = count_of(source, "for (") + count_of(source, "while (");
        assert_int_equal(count_of(source, "-- && ") + count_of(source, "(--left"), count);
        loops += count;
        free(source);
        free(again);
        program_free(first);
        program_free(second);
    }
    assert_true(loops > 100);
}

static size_t count_uneven_loops(bool spares_gpu) {
    size_t count = 0;
    for (uint64_t seed = 0; seed < 500; seed++) {
        Program *program = generate_program(seed, &able, spares_gpu);
        char *source = source_of(program);
        count += count_of(source, " % 3u) + 1u); i") + count_of(source, " % 3u) + 2u); i");
        free(source);
        program_free(program);
    }
    return count;
}

TEST(a_gpu_can_be_spared_barriers_in_loops_of_uneven_trips) {
    assert_true(count_uneven_loops(false) > 5);
    assert_int_equal(count_uneven_loops(true), 0);
}

TEST(programs_keep_to_the_device) {
    const DeviceLimits poor = {
        .c_version = 110, .max_group_size = 6, .max_item_sizes = {6, 2, 1}, .local_memory = 1024};
    for (uint64_t seed = 0; seed < 300; seed++) {
        Program *program = generate_program(seed, &poor, false);
        char *source = source_of(program), *options = render_options(program);
        assert_null(interpret(program, NULL));
        assert_true(launch_group_items(&program->launch) <= 6);
        assert_true(program->launch.local[1] <= 2 && program->launch.local[2] == 1);
        static const char *const lacking[] = {"double",   "float",  "work_group_reduce",
                                              "popcount", "static", "local "};
        for (size_t i = 0; i < COUNT_OF(lacking); i++)
            if (strstr(source, lacking[i]))
                fail_msg("seed %u has %s", (unsigned)seed, lacking[i]);
        assert_null(strstr(options, "-cl-std"));
        free(source);
        free(options);
        program_free(program);
    }
}

/* A compiler that goes wrong on any program with all of these words. */
typedef struct {
    const char *words[3];
    unsigned trials_left;
} Bug;

static bool has_bug(const Program *program, const Bug *bug) {
    char *source = source_of(program);
    bool found = true;
    for (size_t i = 0; i < COUNT_OF(bug->words) && bug->words[i]; i++)
        found &= strstr(source, bug->words[i]) != NULL;
    free(source);
    return found;
}

static int find_faulty(Program *const *candidates, size_t count, void *context) {
    Bug *bug = context;
    for (size_t i = 0; i < count; i++) {
        assert_null(interpret(candidates[i], NULL));
        if (!bug->trials_left--)
            return TRIAL_OUT_OF_TIME;
        if (has_bug(candidates[i], bug))
            return (int)i;
    }
    return TRIAL_NONE_FAILS;
}

static Program *next_with(const Bug *bug, uint64_t *seed) {
    for (;;) {
        Program *program = generate_program((*seed)++, &able, false);
        if (has_bug(program, bug) && launch_items(&program->launch) <= 32)
            return program;
        program_free(program);
    }
}

TEST(reduction_leaves_what_the_fault_needs) {
    static const struct {
        Bug bug;
        size_t most_lines;
        const char *name; /* of all three, or NULL */
    } rows[] = {
        {{{"rotate("}, 2000}, 8, NULL},
        {{{" ^ "}, 2000}, 4, "plain"},
        {{{"atomic_"}, 2000}, 8, "atomic"},
        {{{"barrier(", "continue;"}, 2000}, 10, "barrier-loop-continue"},
        {{{"switch (", "goto "}, 2000}, 12, "switch-goto"},
        {{{"->", "fma("}, 2000}, 14, NULL},
        {{{"work_group_scan"}, 2000}, 7, "collective"},
    };
    uint64_t seed = 0;
    for (size_t i = 0; i < 3 * COUNT_OF(rows); i++) {
        Bug bug = rows[i / 3].bug;
        Program *program = next_with(&bug, &seed);
        assert_true(reduce(&program, &(Reduction){.find_faulty = find_faulty, .context = &bug}));
        char *source = source_of(program);
        Text name = {0};
        constructs_name(&name, constructs_essential(constructs_of(program)));
        if (!has_bug(program, &bug) || count_of(source, "\n") > rows[i / 3].most_lines ||
            (rows[i / 3].name && !text_equal(name.bytes, rows[i / 3].name)))
            fail_msg("%s became %s:\n%s", bug.words[0], name.bytes, source);
        assert_int_equal(launch_items(&program->launch), 1);
        free(name.bytes);
        free(source);
        program_free(program);
    }
}

TEST(reduction_can_be_cut_short_and_can_keep_the_fuel) {
    uint64_t seed = 0;
    Bug bug = {{"for (", "barrier("}, 3};
    Program *program = next_with(&bug, &seed);
    Reduction reduction = {.find_faulty = find_faulty, .context = &bug, .keeps_fuel = true};
    assert_false(reduce(&program, &reduction));
    assert_true(has_bug(program, &bug));
    bug.trials_left = 2000;
    assert_true(reduce(&program, &reduction));
    assert_true(has_bug(program, &(Bug){{"for (", "barrier(", "-- && "}, 0}));
    program_free(program);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_are_valid_by_construction_and_have_every_construct),
        cmocka_unit_test(a_seed_gives_one_program_in_which_every_loop_has_fuel),
        cmocka_unit_test(a_gpu_can_be_spared_barriers_in_loops_of_uneven_trips),
        cmocka_unit_test(programs_keep_to_the_device),
        cmocka_unit_test(reduction_leaves_what_the_fault_needs),
        cmocka_unit_test(reduction_can_be_cut_short_and_can_keep_the_fuel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
