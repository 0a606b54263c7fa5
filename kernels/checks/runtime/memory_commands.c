/* Commands and launches take turns on one piece of memory, and each must see what the others left there.
 * memory.transfers has the same commands on large plain buffers, without kernels. */
#include "kernels/checks/runtime/stir.h"

enum { ROUNDS = 8, PARTS = 4, LARGEST_PIECE = 1024, WORDS = 1024 };

/* A way to get the memory. */
typedef struct {
    const char *name;
    BufferKind kind;
    Origin origin;
    bool in_parts;
    uint64_t svm; /* the SVM_ bits that it needs */
} Setup;

typedef struct {
    Case *test;
    CaseContext *context;
    const Buffer *views[1 + PARTS]; /* the memory, and its sub-buffers, which overlap */
    size_t view_count;
    Buffer *input, *host_input, *sums, *output, *host_output;
    size_t output_end, round;
} Exercise;

/* One step on a view. */
typedef void Operation(Exercise *exercise, const Buffer *view);

static void launch_into(Exercise *exercise, const Buffer *view) {
    stir_launch(exercise->test, exercise->context, view, exercise->input);
}

static void launch_from(Exercise *exercise, const Buffer *view) {
    stir_launch(exercise->test, exercise->context, exercise->sums, view);
}

/* Two neighbouring parts of one buffer, in one launch. */
static void launch_between(Exercise *exercise, const Buffer *view) {
    (void)view;
    stir_launch(exercise->test, exercise->context, exercise->views[1 + exercise->round % 2],
                exercise->views[2 - exercise->round % 2]);
}

static Transfer draw_write(Exercise *exercise, const Buffer *view, const Buffer *from) {
    CaseContext *context = exercise->context;
    Transfer moved = {.from = from, .to = view, .size = context_between(context, 1, LARGEST_PIECE)};
    moved.from_offset = context_between(context, 0, buffer_size(from) - moved.size);
    moved.to_offset = context_between(context, 0, buffer_size(view) - moved.size);
    return moved;
}

/* Each read has its own place in the outputs. */
static Transfer draw_read(Exercise *exercise, const Buffer *view, const Buffer *to) {
    Transfer moved = draw_write(exercise, to, view);
    moved.to_offset = exercise->output_end + context_between(exercise->context, 0, 7);
    exercise->output_end = moved.to_offset + moved.size;
    return moved;
}

static void write_run(Exercise *exercise, const Buffer *view) {
    mirror_transfer(exercise->test, draw_write(exercise, view, exercise->host_input));
}

static void read_run(Exercise *exercise, const Buffer *view) {
    mirror_transfer(exercise->test, draw_read(exercise, view, exercise->host_output));
}

static void copy_in(Exercise *exercise, const Buffer *view) {
    mirror_transfer(exercise->test, draw_write(exercise, view, exercise->input));
}

static void copy_out(Exercise *exercise, const Buffer *view) {
    mirror_transfer(exercise->test, draw_read(exercise, view, exercise->output));
}

static void write_mapped(Exercise *exercise, const Buffer *view) {
    Transfer moved = draw_write(exercise, view, exercise->host_input);
    moved.mapped = true;
    moved.discards = exercise->round % 2 && exercise->context->device->limits.c_version >= 120;
    mirror_transfer(exercise->test, moved);
}

static void read_mapped(Exercise *exercise, const Buffer *view) {
    Transfer moved = draw_read(exercise, view, exercise->host_output);
    moved.mapped = true;
    mirror_transfer(exercise->test, moved);
}

/* The rounds go through every size of pattern. */
static void fill(Exercise *exercise, const Buffer *view) {
    size_t pattern_size = (size_t)1 << exercise->round, patterns = buffer_size(view) / pattern_size;
    size_t count = context_between(exercise->context, 2, MIN(patterns, LARGEST_PIECE / pattern_size));
    size_t first = context_between(exercise->context, 0, patterns - count);
    const uint8_t *pattern = (const uint8_t *)exercise->host_input->initial.bytes + 2 * pattern_size;
    mirror_fill(exercise->test, view, first * pattern_size, count * pattern_size, pattern, pattern_size);
}

/* A box that starts at a multiple of its slice pitch, plus a few rows and columns, and ends within
 * LARGEST_PIECE. */
static Transfer draw_box(Exercise *exercise, const Buffer *from, const Buffer *to) {
    CaseContext *context = exercise->context;
    Transfer moved = {.from = from, .to = to, .size = context_between(context, 1, 19)};
    moved.rows = context_between(context, 2, 4);
    moved.slices = context_between(context, 1, 3);
    moved.from_pitch = moved.size + context_between(context, 0, 9);
    moved.to_pitch = moved.size + context_between(context, 0, 9);
    moved.from_height = moved.rows + context_between(context, 0, 2);
    moved.to_height = moved.rows + context_between(context, 0, 2);
    moved.from_offset = context_between(context, 0, LARGEST_PIECE / 4);
    moved.to_offset = context_between(context, 0, LARGEST_PIECE / 4);
    return moved;
}

static void write_box(Exercise *exercise, const Buffer *view) {
    mirror_transfer(exercise->test, draw_box(exercise, exercise->host_input, view));
}

static void read_box(Exercise *exercise, const Buffer *view) {
    Transfer moved = draw_box(exercise, view, exercise->host_output);
    moved.to_offset += exercise->output_end;
    exercise->output_end += LARGEST_PIECE;
    mirror_transfer(exercise->test, moved);
}

static void copy_box(Exercise *exercise, const Buffer *view) {
    mirror_transfer(exercise->test, draw_box(exercise, exercise->input, view));
}

/* The rows of the two boxes alternate in memory, without overlapping. The pitch divides a guard zone, so that
 * no row wraps. */
static void copy_box_within(Exercise *exercise, const Buffer *view) {
    enum { PITCH = 64 };
    Transfer moved = draw_box(exercise, view, view);
    moved.from_pitch = moved.to_pitch = PITCH;
    moved.from_height = moved.to_height = 4;
    moved.from_offset %= PITCH / 2 - moved.size;
    moved.to_offset = PITCH / 2 + moved.to_offset % (PITCH / 2 - moved.size);
    mirror_transfer(exercise->test, moved);
}

/* Each list ends with NULL. */
static Operation *const launches[] = {launch_into, launch_between, launch_from, NULL};
static Operation *const runs[] = {launch_into, read_run, write_run, launch_from, copy_in, copy_out, NULL};
static Operation *const boxes[] = {launch_into, read_box, write_box, launch_from, copy_box, NULL};
static Operation *const inner_boxes[] = {launch_into, copy_box_within, NULL};
static Operation *const fills[] = {launch_into, fill, launch_from, NULL};
static Operation *const maps[] = {launch_into, read_mapped, write_mapped, launch_from, NULL};

static const Setup plain = {"buffer", .origin = ORIGIN_WRITTEN}, parts = {"parts", .in_parts = true},
                   lent = {"lent", .origin = ORIGIN_HOST_PTR},
                   allocated = {"allocated", .origin = ORIGIN_ALLOCATED},
                   lent_parts = {"lent-parts", .origin = ORIGIN_HOST_PTR, .in_parts = true},
                   copied_parts = {"copied-parts", .origin = ORIGIN_COPIED, .in_parts = true},
                   allocated_parts = {"allocated-parts", .origin = ORIGIN_ALLOCATED, .in_parts = true};

typedef struct {
    const Setup *setup;
    Operation *const *operations;
} Script;

static void add_script(Plan *plan, const char *suffix, const Setup *setup, Operation *const *operations) {
    Variant *variant = plan_variant(plan, "%s%s", setup->name, suffix);
    Script *script = xmalloc(sizeof *script);
    *script = (Script){setup, operations};
    variant->data = variant->owned = script;
}

/* `quick` takes only the first setup. The list ends with NULL. */
static void add_scripts(Plan *plan, const char *suffix, Operation *const *operations,
                        const Setup *const *setups) {
    for (size_t i = 0; setups[i] && (!i || plan->profile != PROFILE_QUICK); i++)
        add_script(plan, suffix, setups[i], operations);
}

/* The first two are neighbours, at the least offsets that the device allows. */
static void add_parts(Exercise *exercise, size_t alignment, size_t span) {
    const size_t offsets[PARTS] = {alignment, alignment + span, 0, span};
    for (size_t i = 0; i < PARTS; i++) {
        size_t words = span / sizeof(uint32_t) - (i ? context_between(exercise->context, 1, 99) : 0);
        exercise->views[exercise->view_count++] =
            case_part(exercise->test, case_text(exercise->test, "part %zu", i + 1), exercise->views[0],
                      offsets[i], words);
    }
}

static Buffer *of_kind(Buffer *buffer, BufferKind kind) {
    buffer->kind = kind;
    return buffer;
}

static void make(Case *test, CaseContext *context) {
    const Script *script = context->variant->data;
    const Setup *setup = script->setup;
    if (setup->svm & ~context->device->limits.svm) {
        case_skip(test, "the device lacks this kind of shared virtual memory");
        return;
    }
    size_t alignment = context->device->limits.buffer_alignment,
           span = round_up(WORDS * sizeof(uint32_t), alignment);
    size_t words = (alignment + 2 * span) / sizeof(uint32_t),
           output_size = 2 * ROUNDS * (LARGEST_PIECE + 8) + LARGEST_PIECE;
    Buffer *memory = of_kind(context_random_input(context, test, "memory", TYPE_UINT, words), setup->kind);
    memory->origin = setup->origin;
    memory->guarded = setup->origin == ORIGIN_WRITTEN && !setup->in_parts;
    Exercise exercise = {.test = test, .context = context, .views = {memory}, .view_count = 1};
    if (setup->in_parts)
        add_parts(&exercise, alignment, span);
    exercise.input = of_kind(context_random_input(context, test, "input", TYPE_UINT, words), setup->kind);
    exercise.host_input = context_random_input(context, test, "host's input", TYPE_UINT, WORDS);
    exercise.sums = of_kind(case_output(test, "what kernels read", TYPE_UINT, words), setup->kind);
    exercise.output = of_kind(case_output(test, "what was copied", TYPE_UCHAR, output_size), setup->kind);
    exercise.host_output = case_output(test, "what the host read", TYPE_UCHAR, output_size);
    exercise.host_input->on_host = exercise.host_output->on_host = true;
    for (exercise.round = 0; exercise.round < ROUNDS; exercise.round++)
        for (Operation *const *operation = script->operations; *operation; operation++)
            (*operation)(&exercise, exercise.views[context_between(context, 0, exercise.view_count - 1)]);
}

static void plan_sub_buffers(Plan *plan) {
    const Setup *const setups[] = {&parts, &lent_parts, &copied_parts, &allocated_parts, NULL};
    add_scripts(plan, "-launches", launches, setups);
    if (plan->profile != PROFILE_QUICK)
        add_scripts(plan, "-transfers", runs, setups);
}

const Check runtime_sub_buffers = {
    .name = "runtime.sub_buffers",
    .description = "Kernels and transfers see the same bytes through a buffer and through sub-buffers that "
                   "adjoin or overlap, at the "
                   "least alignment that the device allows.",
    .source = STIR_SOURCE,
    .plan = plan_sub_buffers,
    .make = make,
};

static void plan_rectangles(Plan *plan) {
    const Setup *const setups[] = {&parts, &plain, &lent, NULL};
    add_scripts(plan, "", boxes, setups);
    add_scripts(plan, "-within", inner_boxes, setups);
}

const Check runtime_rectangles = {
    .name = "runtime.rectangles",
    .description = "Rectangular writes, reads and copies between launches move just their bytes, also in "
                   "sub-buffers, and between "
                   "alternating rows of one buffer.",
    .source = STIR_SOURCE,
    .from = PROFILE_DEEP,
    .plan = plan_rectangles,
    .make = make,
};

static void plan_fills(Plan *plan) {
    add_scripts(plan, "", fills, (const Setup *const[]){&parts, &plain, &lent, &allocated, NULL});
}

const Check runtime_fills = {
    .name = "runtime.fills",
    .description = "Fills with patterns of 1 to 128 bytes reach the next kernel, in sub-buffers and in the "
                   "host's memory too.",
    .source = STIR_SOURCE,
    .from = PROFILE_DEEP,
    .unsupported = unless_c_1_2,
    .plan = plan_fills,
    .make = make,
};

static void plan_maps(Plan *plan) {
    add_scripts(
        plan, "", maps,
        (const Setup *const[]){&lent, &plain, &allocated, &parts, &lent_parts, &allocated_parts, NULL});
}

const Check runtime_maps = {
    .name = "runtime.maps",
    .description = "A mapping shows what the last kernel wrote, and the next kernel sees what the host wrote "
                   "there, in each kind of buffer.",
    .source = STIR_SOURCE,
    .from = PROFILE_DEEP,
    .plan = plan_maps,
    .make = make,
};

static void plan_svm(Plan *plan) {
    static const Setup setups[] = {{"coarse", BUFFER_COARSE_SVM, .svm = SVM_COARSE},
                                   {"fine", BUFFER_FINE_SVM, .svm = SVM_FINE},
                                   {"system", BUFFER_SYSTEM_SVM, .svm = SVM_SYSTEM}};
    for (const Setup *setup = setups; setup < setups + COUNT_OF(setups); setup++) {
        add_script(plan, "-host", setup, maps);
        add_script(plan, "-copies", setup, runs);
        add_script(plan, "-fills", setup, fills);
    }
}

const Check runtime_svm = {
    .name = "runtime.svm",
    .description = "Kernels, copies, fills and the host see each other's writes in each kind of shared "
                   "virtual memory that the device has.",
    .source = STIR_SOURCE,
    .from = PROFILE_DEEP,
    .newest_language = true,
    .unsupported = unless_c_2,
    .plan = plan_svm,
    .make = make,
};
