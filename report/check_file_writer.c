/* Writes a fault's case as a check file: see common/case/check_file.h. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/case/build_method.h"
#include "common/case/case_json.h"
#include "common/case/check_file.h"
#include "report/anonymous.h"
#include "report/report.h"

/* More would be too long for a bug report. */
enum { MAX_LISTED_VALUES = 2048, LINE_WIDTH = 90 };

typedef struct {
    const Case *test;
    Text out;
    size_t line_start, listed;
    bool needs_gpuvet;    /* it uses what cl-program-tester lacks */
    const char *obstacle; /* why the format cannot hold the case */
} FileWriter;

static void start_line(FileWriter *writer) {
    text_add(&writer->out, "\n");
    writer->line_start = writer->out.length;
}

static void add_number(Text *out, Type type, uint64_t bits) {
    int64_t number = type_extend(type, bits);
    if (type_is_float(type))
        text_printf(out, "%.*g", type == TYPE_DOUBLE ? 17 : 9, type_to_double(type, bits));
    else if (type_is_signed(type) || bits < 65536)
        text_printf(out, "%" PRId64, number);
    else
        text_printf(out, "0x%" PRIx64, bits);
}

static void add_value(FileWriter *writer, Type type, uint64_t low, uint64_t high) {
    if (writer->out.length - writer->line_start > LINE_WIDTH) {
        text_add(&writer->out, " \\");
        start_line(writer);
        text_add(&writer->out, "   ");
    }
    text_add(&writer->out, " ");
    add_number(&writer->out, type, low);
    if (high != low && !type_is_nan(type, low)) {
        text_add(&writer->out, "..");
        add_number(&writer->out, type, high);
        writer->needs_gpuvet = true;
    }
    writer->listed++;
}

static bool repeats_after(const Data *low, const Data *high, Type type, Stretch range, size_t period) {
    for (size_t i = range.first + period; i < range.first + range.count; i++)
        if (data_element(low, type, i) != data_element(low, type, i - period) ||
            data_element(high, type, i) != data_element(high, type, i - period))
            return false;
    return true;
}

/* `shown` has the size of the buffer's type. Without `may_repeat`, every value is listed. */
static void add_values(FileWriter *writer, const Buffer *buffer, Type shown, const Data *low,
                       const Data *high, Stretch range, bool may_repeat) {
    size_t count = may_repeat ? 1 : range.count;
    while (count < range.count && count <= MAX_LISTED_VALUES &&
           !repeats_after(low, high, buffer->type, range, count))
        count++;
    count = count > range.count / 2 ? range.count : count;
    text_add(&writer->out, count < range.count ? " repeat" : "");
    for (size_t i = range.first; i < range.first + count && writer->listed <= MAX_LISTED_VALUES; i++)
        add_value(writer, shown, data_element(low, buffer->type, i), data_element(high, buffer->type, i));
}

static Type as_bits(Type type) {
    return type_is_float(type) ? type_integer(type_size(type), false) : type;
}

static void add_input(FileWriter *writer, size_t number, const Buffer *buffer) {
    Data initial = buffer->initial.kind == DATA_NONE ? (Data){.kind = DATA_FILL} : buffer->initial;
    /* Text would lose a NaN's payload, and cl-program-tester rounds a half wrongly. */
    bool needs_bits = buffer->type == TYPE_HALF;
    for (size_t i = 0; type_is_float(buffer->type) && !needs_bits && i < buffer->count; i++)
        needs_bits = type_is_nan(buffer->type, data_element(&initial, buffer->type, i));
    Type shown = needs_bits ? as_bits(buffer->type) : buffer->type;
    start_line(writer);
    text_printf(&writer->out, "arg_in: %zu buffer %s[%zu]", number, type_name(shown), buffer->count);
    add_values(writer, buffer, shown, &initial, &initial, (Stretch){0, buffer->count}, true);
}

static bool has_second_interval(const Comparison *comparison, Stretch range) {
    Type type = comparison->buffer->type;
    for (size_t i = range.first; comparison->other_lower.kind != DATA_NONE && i < range.first + range.count;
         i++)
        if (data_element(&comparison->other_lower, type, i) != 1 ||
            data_element(&comparison->other_upper, type, i))
            return true;
    return false;
}

static void add_output(FileWriter *writer, size_t number, const Comparison *comparison) {
    const Buffer *buffer = comparison->buffer;
    Stretch range = {comparison->first, comparison_length(comparison)};
    bool is_exact = comparison->kind == COMPARE_EXACT, is_part = range.count < buffer->count;
    /* As floats, the two zeros and all NaNs would be equal. */
    Type shown = is_exact ? as_bits(buffer->type) : buffer->type;
    bool needs_initial = comparison->partial || buffer->initial.kind != DATA_FILL ||
                         buffer->initial.value != (POISON & type_mask(buffer->type));
    for (size_t i = range.first; !needs_initial && i < range.first + range.count; i++)
        needs_initial = data_element(&comparison->expected, buffer->type, i) == buffer->initial.value;
    if (needs_initial)
        add_input(writer, number, buffer);
    if (has_second_interval(comparison, range))
        writer->obstacle = "a value may lie in either of two intervals";
    start_line(writer);
    text_printf(&writer->out, "arg_out: %zu buffer %s[%zu]", number, type_name(shown), buffer->count);
    if (is_part)
        text_printf(&writer->out, " at %zu", range.first);
    add_values(writer, buffer, shown, &comparison->expected,
               is_exact ? &comparison->expected : &comparison->upper, range, !is_part);
    text_add(&writer->out, comparison->partial ? " or unwritten" : "");
    writer->needs_gpuvet |= is_part || comparison->partial;
}

/* The format gives an image its own type and no window, so it holds only a whole one, and no input with a
 * NaN. */
static void add_image(FileWriter *writer, size_t number, const Buffer *buffer, const Comparison *comparison) {
    const Image *image = &buffer->image;
    const Data *low = comparison ? &comparison->expected : &buffer->initial;
    const Data *high = comparison && comparison->kind == COMPARE_INTERVAL ? &comparison->upper : low;
    Stretch all = {0, buffer->count};
    size_t width = image_pixel_elements(image->format);
    if ((image->access == ACCESS_WRITE_ONLY) != (comparison != NULL) || low->kind == DATA_NONE ||
        (comparison && (comparison->partial || comparison_length(comparison) < buffer->count ||
                        has_second_interval(comparison, all)))) {
        writer->obstacle = "it does not compare a whole image";
        return;
    }
    for (size_t i = 0; !comparison && i < buffer->count; i++)
        if (type_is_nan(buffer->type, buffer_get(buffer, i)))
            writer->obstacle = "an image holds a NaN";
    start_line(writer);
    text_printf(&writer->out, "arg_%s: %zu image %s%.0zu", comparison ? "out" : "in", number,
                type_name(buffer->type), width > 1 ? width : 0);
    add_values(writer, buffer, buffer->type, low, high, all, true);
    text_printf(&writer->out,
                " \\\n    image_type 2d image_width %zu image_height %zu image_channel_order %s "
                "image_channel_data_type %s",
                image->size[0], image->size[1], channel_order_names[image->format.order],
                channel_type_names[image->format.type]);
}

static void add_sampler(FileWriter *writer, size_t number, Sampler sampler) {
    start_line(writer);
    text_printf(&writer->out, "arg_in: %zu sampler normalized_coords %d addressing_mode %s filter_mode %s",
                number, sampler.normalized, addressing_names[sampler.addressing],
                sampler.linear ? "LINEAR" : "NEAREST");
}

static void add_buffer(FileWriter *writer, size_t number, const Buffer *buffer) {
    const Case *test = writer->test;
    const Comparison *found = NULL;
    for (size_t i = 0; i < test->comparison_count; i++) {
        if (test->comparisons[i]->buffer == buffer && found)
            writer->obstacle = "a buffer is compared twice";
        found = test->comparisons[i]->buffer == buffer ? test->comparisons[i] : found;
    }
    if (buffer->count * type_size(buffer->type) > CHECK_FILE_MAX_TEST_BYTES)
        writer->obstacle = "a buffer is too large";
    else if (buffer->kind == BUFFER_IMAGE)
        add_image(writer, number, buffer, found);
    else if (found)
        add_output(writer, number, found);
    else
        add_input(writer, number, buffer);
}

/* As unsigned integers, since the case does not know the type. With NULL bytes, it is local memory. */
static void add_by_size(FileWriter *writer, size_t number, const void *bytes, size_t size) {
    Type type = type_integer(MIN(size & -size, 8), false);
    size_t width = size / type_size(type);
    start_line(writer);
    text_printf(&writer->out, "arg_in: %zu ", number);
    if (!powerof2(width) || width > 16) {
        writer->obstacle = bytes ? "it passes a struct by value" : writer->obstacle;
        /* cl-program-tester would give such a buffer only the size of a pointer. */
        writer->needs_gpuvet = true;
        text_printf(&writer->out, "buffer uchar[%zu] NULL", size);
        return;
    }
    text_printf(&writer->out, "%s%.0zu%s", type_name(type), width > 1 ? width : 0, bytes ? "" : " NULL");
    for (size_t i = 0; bytes && i < width; i++)
        add_value(writer, type, type_load(type, bytes, i), type_load(type, bytes, i));
}

static void add_sizes(FileWriter *writer, const char *key, const uint64_t *sizes, unsigned dimensions) {
    start_line(writer);
    text_printf(&writer->out, "%s:", key);
    for (unsigned d = 0; d < 3; d++)
        text_printf(&writer->out, " %" PRIu64, d < dimensions ? sizes[d] : 0);
}

static bool is_output(const Case *test, const Buffer *buffer) {
    for (size_t i = 0; i < test->comparison_count; i++)
        if (test->comparisons[i]->buffer == buffer)
            return true;
    return buffer->guarded || buffer->initial.kind == DATA_NONE;
}

static void add_test(FileWriter *writer, const Step *step) {
    const Range *range = &step->range;
    text_printf(&writer->out, "\n[test]\nkernel_name: %s", step->kernel);
    if (range->dimensions > 1)
        text_printf(&writer->out, "\ndimensions: %u", range->dimensions);
    add_sizes(writer, "global_size", range->global, range->dimensions);
    if (range->local[0])
        add_sizes(writer, "local_size", range->local, range->dimensions);
    else
        text_add(&writer->out, "\nlocal_size: NULL");
    if (range->offset[0] || range->offset[1] || range->offset[2])
        add_sizes(writer, "global_offset", range->offset, range->dimensions);
    for (size_t i = 0; i < step->argument_count; i++) {
        const Argument *argument = &step->arguments[i];
        /* Each argument gets a buffer of its own, which makes no difference to an input. */
        for (size_t earlier = 0; earlier < i; earlier++)
            if (argument->buffer && step->arguments[earlier].buffer == argument->buffer &&
                is_output(writer->test, argument->buffer))
                writer->obstacle = "it passes one output twice";
        if (argument->kind == ARGUMENT_BUFFER)
            add_buffer(writer, i, argument->buffer);
        else if (argument->kind == ARGUMENT_SAMPLER)
            add_sampler(writer, i, argument->sampler);
        else
            add_by_size(writer, i, argument->bytes, argument->size);
    }
    text_add(&writer->out, "\n");
}

static bool is_passed(const Case *test, const Buffer *buffer) {
    for (size_t i = 0; test->step_count && i < test->steps[0]->argument_count; i++)
        if (test->steps[0]->arguments[i].buffer == buffer)
            return true;
    return false;
}

static bool is_plain_or_2d(const Buffer *buffer) {
    const Image *image = &buffer->image;
    return buffer->kind == BUFFER_PLAIN ||
           (buffer->kind == BUFFER_IMAGE && image->shape == IMAGE_2D && image->access != ACCESS_READ_WRITE);
}

static const char *find_obstacle(const json_t *subject, const Case *test) {
    if (!*test->source || case_uses_events(test) || test->step_count > 1 ||
        (test->step_count && test->steps[0]->kind != STEP_LAUNCH))
        return "it is not one launch of a kernel";
    if (strstr(test->source, "!*/") || strstr(test->source, HOPPER_MARK) || strpbrk(test->options, "#\\*\n"))
        return "its source or its options have a mark that the format cannot keep";
    if (build_method_of(test->options) != BUILD_FROM_SOURCE)
        return "its program is not built from one source";
    if (test->may_be_refused)
        return "a correct driver may refuse its launch";
    if (text_equal(json_get_text(subject, "outcome"), "fail") && !test->comparison_count)
        return "its fault is outside of the buffers";
    for (size_t i = 0; i < test->comparison_count; i++)
        if (test->comparisons[i]->kind > COMPARE_INTERVAL || test->comparisons[i]->ignored_bits ||
            !is_passed(test, test->comparisons[i]->buffer))
            return "it does not compare a kernel's output with fixed values";
    for (size_t i = 0; i < test->buffer_count; i++)
        if (test->buffers[i]->origin != ORIGIN_WRITTEN || !is_plain_or_2d(test->buffers[i]))
            return "it has a kind of memory that the format lacks";
    return NULL;
}

/* One line, with nothing that would end the comment or the line's value. cl-program-tester forbids "/" and
 * "%" in a name. */
PRINTF_LIKE(2, 3) static void add_words(Text *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *words = xvasprintf(format, arguments), line[240];
    va_end(arguments);
    text_copy_line(line, sizeof line, words);
    for (char *at = line + 1; (at = strpbrk(at, "/%#\\"));)
        *at = '_';
    text_printf(out, "%s\n", line);
    free(words);
}

/* A device that lacks what the first one had, and the kernel uses, must skip the check. */
static void add_requirements(Text *out, const json_t *subject, const Case *test) {
    static const struct {
        const char *word, *feature, *key, *ability;
    } needs[] = {
        {"double", "fp64", "extensions", "cl_khr_fp64"},
        {"half", "fp16", "extensions", "cl_khr_fp16"},
        {"atom_", "int64_atomics", "extensions", "cl_khr_int64_base_atomics"},
        {"work_group_", "work_group_collectives", "features", "__opencl_c_work_group_collective_functions"},
        {"sub_group", "sub_groups", "features", "__opencl_c_subgroups"}};
    TextList features =
        json_get_text_list(json_object_get(json_object_get(subject, "run"), "limits"), "features");
    bool is_3 = strstr(test->options, "-cl-std=CL3");
    if (is_3 || strstr(test->options, "-cl-std=CL2"))
        text_printf(out, "clc_version_min: %d\n", is_3 ? 30 : 20);
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (strstr(test->source, needs[i].word) && text_list_has(&features, needs[i].feature) &&
            (is_3 || !text_equal(needs[i].key, "features")))
            text_printf(out, "require_device_%s: %s\n", needs[i].key, needs[i].ability);
    if (strstr(test->source, "image") && text_list_has(&features, "images"))
        text_add(out, "need_image_support: true\n");
    text_list_clear(&features);
}

static void add_source(Text *out, const char *source) {
    for (const char *line = source, *end; *line; line = end) {
        end = line + strcspn(line, "\n");
        end += *end != '\0';
        /* These lines give the places in the file that the kernel came from. */
        if (strncmp(line, "#line ", strlen("#line ")) != 0 && (line > source || *line != '\n'))
            text_append(out, line, (size_t)(end - line));
    }
}

static char *render(const json_t *subject, const FileWriter *writer) {
    const json_t *device = json_object_get(json_object_get(subject, "run"), "device");
    const Case *test = writer->test;
    Text out = {0};
    text_add(&out, "/*!\n");
    add_words(&out, "# Seen on %s, %s:", json_get_text_or_empty(device, "name"),
              json_get_text_or_empty(device, "driver"));
    add_words(&out, "# %s", json_get_text_or_empty(subject, "message"));
    text_printf(&out, "# Run this file with `gpuvet run`%s.\n[config]\n",
                writer->needs_gpuvet ? "; it uses gpuvet's additions to piglit's format"
                                     : " or piglit's cl-program-tester");
    add_words(&out, "name: A fault from %s %s", json_get_text_or_empty(subject, "check"),
              json_get_text_or_empty(subject, "variant"));
    if (test->options[strspn(test->options, " ")])
        text_printf(&out, "build_options: %s\n", test->options);
    add_requirements(&out, subject, test);
    text_printf(&out, "%s!*/\n", writer->out.bytes ? writer->out.bytes : "");
    add_source(&out, test->source);
    return text_take(&out);
}

/* A small case is also kept whole, since the format of cl-program-tester compares only whole buffers. */
static Case *read_case(const json_t *subject, Problem *problem) {
    json_t *stored = json_object_get(json_object_get(subject, "evidence"), "case");
    if (!json_is_object(stored)) {
        problem_set(problem, "the result has no stored case");
        return NULL;
    }
    json_t *json = json_copy(stored);
    json_object_update(json, json_object_get(stored, "whole"));
    Case *test = case_from_json(json, problem);
    json_decref(json);
    return test;
}

char *report_check_file(const json_t *subject, Problem *problem) {
    Case *test = read_case(subject, problem);
    if (!test)
        return NULL;
    FileWriter writer = {.test = test, .obstacle = find_obstacle(subject, test)};
    if (!writer.obstacle && test->step_count)
        add_test(&writer, test->steps[0]);
    if (writer.listed > MAX_LISTED_VALUES)
        writer.obstacle = "it has too many values to list";
    json_t *anonymous = anonymous_subject(subject);
    char *text = writer.obstacle ? NULL : render(anonymous, &writer);
    /* Reading it back applies the format's limits. */
    CheckFile *file = text ? check_file_parse("line", text, problem) : NULL;
    if (!file) {
        problem_set(problem, "a check file cannot hold this case: %s",
                    text ? problem->text : writer.obstacle);
        free(text);
        text = NULL;
    }
    check_file_free(file);
    json_decref(anonymous);
    free(writer.out.bytes);
    case_free(test);
    return text;
}

char *report_check_file_name(const json_t *subject) {
    const char *check = json_get_text_or_empty(subject, "check"),
               *variant = json_get_text(subject, "variant");
    size_t prefix = strlen(CUSTOM_FAMILY ".");
    /* Two bugs may give findings of one name, and must not overwrite each other in a corpus. */
    const char *hash = json_get_text(json_object_get(subject, "evidence"), "case_hash");
    char *words = xasprintf(
        "%s%s%s%s%.6s.cl", check + (strncmp(check, CUSTOM_FAMILY ".", prefix) == 0 ? prefix : 0),
        variant ? "-" : "", variant ? variant : "", hash ? "-" : "", hash ? hash + strspn(hash, "0x") : "");
    char *name = check_file_check_name(words), *file = xasprintf("%s.cl", name + prefix);
    free(words);
    free(name);
    return file;
}
