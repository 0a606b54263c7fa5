/* Reads the `arg_in` and `arg_out` lines of a check file. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/case/check_file.h"

typedef struct {
    char *word, *rest; /* `word` is "" at the end */
    Problem *problem;
} Words;

/* Returns the present word, and moves to the next. */
static char *take(Words *words) {
    char *taken = words->word;
    words->word = words->rest + strspn(words->rest, " \t");
    words->rest = words->word + strcspn(words->word, " \t");
    if (*words->rest)
        *words->rest++ = '\0';
    return taken;
}

static bool is_next(const Words *words, const char *keyword) {
    return strcasecmp(words->word, keyword) == 0;
}

static bool skip(Words *words, const char *keyword) {
    return is_next(words, keyword) && take(words);
}

static bool expect(Words *words, const char *keyword) {
    return skip(words, keyword) ||
           problem_set(words->problem, "'%s' must come next, not '%.40s'", keyword, words->word);
}

bool check_file_read_count(const char *word, uint64_t *count, Problem *problem) {
    char *end;
    errno = 0;
    *count = strtoull(word, &end, 0);
    return (isdigit((unsigned char)word[*word == '+']) && !*end && !errno) ||
           problem_set(problem, "'%.40s' is no whole number from 0 up%s", word,
                       *word == '0' ? "; after a leading 0 the digits are octal" : "");
}

bool check_file_read_flag(const char *word, bool *flag, Problem *problem) {
    *flag = strcasecmp(word, "true") == 0 || text_equal(word, "1");
    return *flag || strcasecmp(word, "false") == 0 || text_equal(word, "0") ||
           problem_set(problem, "write true or false, not '%.40s'", word);
}

/* An integer keeps its low bits, as in C: piglit's own files give 0xdead for a char. */
static bool read_number(const char *word, Type type, uint64_t *bits, Problem *problem) {
    if (type_is_float(type)) {
        char *end;
        *bits = type_from_double(type, strtod(word, &end));
        return (*word && !*end) ||
               problem_set(problem, "'%.40s' is no %s; write it as 1.5, 1e-3, 0x1.8p3, inf or nan", word,
                           type_name(type));
    }
    bool negative = *word == '-';
    uint64_t magnitude;
    if (!check_file_read_count(word + negative, &magnitude, problem))
        return problem_set(problem, "'%.40s' is no %s; write it as 12, 0xc or, in octal, 014", word,
                           type_name(type));
    *bits = (negative ? -magnitude : magnitude) & type_mask(type);
    return true;
}

static bool read_value(char *word, FileArgument *argument, bool is_output, Problem *problem) {
    FileValue *value = APPEND(argument->values, argument->value_count);
    Type type = argument->type;
    char *dots = is_output ? strstr(word, "..") : NULL;
    if (dots)
        *dots = '\0';
    if (!read_number(word, type, &value->low, problem) ||
        !read_number(dots ? dots + 2 : word, type, &value->high, problem))
        return false;
    return !dots ||
           (type_rank(type, value->low) <= type_rank(type, value->high) && !type_is_nan(type, value->low) &&
            !type_is_nan(type, value->high)) ||
           problem_set(problem, "the range %.40s..%.40s is empty", word, dots + 2);
}

/* "int4", or for a buffer "int4[16]". */
static bool read_type(Words *words, FileArgument *argument) {
    char *word = take(words), *bracket = strchr(word, '[');
    uint64_t length = 1;
    if (argument->kind == FILE_BUFFER) {
        char *close = bracket ? strchr(bracket, ']') : NULL;
        if (!close || close[1])
            return problem_set(words->problem, "write a buffer's type and length as int[16], not '%.40s'",
                               word);
        *bracket = *close = '\0';
        if (!check_file_read_count(bracket + 1, &length, words->problem))
            return false;
    }
    if (!length || length > CHECK_FILE_MAX_TEST_BYTES)
        return problem_set(words->problem, "a buffer holds from one element to %d MiB",
                           CHECK_FILE_MAX_TEST_BYTES >> 20);
    argument->length = length;
    static const char *const widths[] = {"", "2", "3", "4", "8", "16"};
    for (argument->type = 0; argument->type < TYPE_COUNT; argument->type++) {
        size_t letters = strlen(type_name(argument->type));
        for (size_t i = 0; strncasecmp(word, type_name(argument->type), letters) == 0 && i < COUNT_OF(widths);
             i++)
            if (text_equal(word + letters, widths[i])) {
                argument->width = i ? strtoul(widths[i], NULL, 10) : 1;
                return true;
            }
    }
    return problem_set(words->problem, "'%.40s' is no type; write one such as int, float4 or buffer uint[16]",
                       word);
}

static bool ends_values(const Words *words) {
    return !*words->word || is_next(words, "tolerance") || is_next(words, "image_type") ||
           is_next(words, "or");
}

static bool read_contents(Words *words, FileArgument *argument, bool is_output, bool *repeats) {
    argument->contents = skip(words, "null")     ? CONTENTS_NULL
                         : skip(words, "random") ? CONTENTS_RANDOM
                         : skip(words, "at")     ? CONTENTS_PART
                                                 : CONTENTS_LISTED;
    if (argument->contents == CONTENTS_NULL || argument->contents == CONTENTS_RANDOM)
        return (!is_output && (argument->kind != FILE_IMAGE || argument->contents == CONTENTS_RANDOM)) ||
               problem_set(words->problem, "this argument needs its values, not NULL or random");
    uint64_t first = 0;
    if (argument->contents == CONTENTS_PART && (!is_output || argument->kind != FILE_BUFFER))
        return problem_set(words->problem, "'at' is only for the buffer of an arg_out");
    if (argument->contents == CONTENTS_PART && !check_file_read_count(take(words), &first, words->problem))
        return false;
    argument->first = first;
    *repeats = argument->contents == CONTENTS_LISTED && skip(words, "repeat");
    while (!ends_values(words))
        if (!read_value(take(words), argument, is_output, words->problem))
            return false;
    return argument->value_count || problem_set(words->problem, "the values are missing");
}

static bool read_choice(Words *words, const char *keyword, const char *const *names, unsigned count,
                        unsigned *choice) {
    if (!expect(words, keyword))
        return false;
    for (*choice = 0; *choice < count; ++*choice)
        if (skip(words, names[*choice]))
            return true;
    Text choices = {0};
    for (unsigned i = 0; i < count; i++)
        text_printf(&choices, "%s, ", names[i]);
    problem_set(words->problem, "%s is one of %sbut not '%.40s'", keyword, choices.bytes, words->word);
    free(choices.bytes);
    return false;
}

static bool read_side(Words *words, const char *keyword, size_t *side) {
    enum { MAX_SIDE = 65536 };
    uint64_t pixels;
    if (!expect(words, keyword) || !check_file_read_count(take(words), &pixels, words->problem))
        return false;
    *side = pixels;
    return (pixels && pixels <= MAX_SIDE) ||
           problem_set(words->problem, "%s is from 1 to %d", keyword, MAX_SIDE);
}

static bool read_image(Words *words, FileArgument *argument, bool is_output) {
    Image *image = &argument->image;
    *image =
        (Image){.shape = IMAGE_2D, .access = is_output ? ACCESS_WRITE_ONLY : ACCESS_READ_ONLY, .size[2] = 1};
    unsigned order, channel;
    if (!expect(words, "image_type") || !expect(words, "2d") ||
        !read_side(words, "image_width", &image->size[0]) ||
        !read_side(words, "image_height", &image->size[1]) ||
        !read_choice(words, "image_channel_order", channel_order_names, ORDER_COUNT, &order) ||
        !read_choice(words, "image_channel_data_type", channel_type_names, CHANNEL_TYPE_COUNT, &channel))
        return false;
    image->format = (ImageFormat){order, channel};
    argument->length = image_pixels(image);
    if (!image_format_is_valid(image->format))
        return problem_set(words->problem, "OpenCL has no format with that order and type");
    Type type = image_element_type(image->format);
    return (argument->type == type && argument->width == image_pixel_elements(image->format) &&
            argument->width != 3) ||
           problem_set(words->problem,
                       "a pixel of that format is %zu of the type %s, which the image's type must be",
                       image_pixel_elements(image->format), type_name(type));
}

static bool read_sampler(Words *words, FileArgument *argument) {
    static const char *const filters[] = {"NEAREST", "LINEAR"};
    Sampler *sampler = &argument->sampler;
    unsigned addressing, filter;
    argument->contents = CONTENTS_NULL;
    if (!expect(words, "normalized_coords") ||
        !check_file_read_flag(take(words), &sampler->normalized, words->problem) ||
        !read_choice(words, "addressing_mode", addressing_names, ADDRESSING_COUNT, &addressing) ||
        !read_choice(words, "filter_mode", filters, COUNT_OF(filters), &filter))
        return false;
    sampler->addressing = addressing;
    sampler->linear = filter;
    return true;
}

static bool read_tolerance(Words *words, FileArgument *argument) {
    const char *word = take(words);
    bool is_float = type_is_float(argument->type);
    if (!is_float || skip(words, "ulp"))
        return check_file_read_count(word, &argument->steps, words->problem);
    char *end;
    argument->tolerance = strtod(word, &end);
    return (*word && !*end && argument->tolerance >= 0 && isfinite(argument->tolerance)) ||
           problem_set(words->problem, "'%.40s' is no tolerance; write 0.01 or 4 ulp", word);
}

static bool check_count(const FileArgument *argument, bool repeats, Problem *problem) {
    size_t room = argument->length * argument->width;
    if (argument->contents == CONTENTS_PART)
        return (argument->width == 1 && argument->first < room &&
                argument->value_count <= room - argument->first) ||
               problem_set(problem, "after 'at', the values must fit in a buffer of scalars");
    return argument->contents != CONTENTS_LISTED || repeats || argument->value_count == room ||
           problem_set(problem,
                       "there are %zu values for %zu elements; give them all, or start with 'repeat'",
                       argument->value_count, room);
}

static bool read_typed(Words *words, FileArgument *argument, bool is_output) {
    bool repeats = false;
    if (!read_type(words, argument) || !read_contents(words, argument, is_output, &repeats) ||
        (argument->kind == FILE_IMAGE && !read_image(words, argument, is_output)) ||
        (is_output && skip(words, "tolerance") && !read_tolerance(words, argument)))
        return false;
    argument->may_be_unwritten = is_output && skip(words, "or");
    return (!argument->may_be_unwritten || expect(words, "unwritten")) &&
           check_count(argument, repeats, words->problem);
}

size_t file_argument_stride(const FileArgument *argument) {
    return argument->width == 3 ? 4 : argument->width;
}

size_t file_argument_size(const FileArgument *argument) {
    return argument->length * file_argument_stride(argument) * type_size(argument->type);
}

static bool check_pair(const FileParameter *parameter, Problem *problem) {
    const FileArgument *in = &parameter->in, *out = &parameter->out;
    if (!in->contents || !out->contents)
        return true;
    if (in->kind != FILE_BUFFER || out->kind != FILE_BUFFER || in->contents == CONTENTS_NULL)
        return problem_set(problem, "only a buffer with values can be both an arg_in and an arg_out");
    return file_argument_size(in) == file_argument_size(out) ||
           problem_set(problem, "the buffer has %zu bytes as an arg_in, but %zu as an arg_out",
                       file_argument_size(in), file_argument_size(out));
}

bool check_file_read_argument(FileTest *test, char *text, bool is_output, Problem *problem) {
    Words words = {.rest = text, .problem = problem};
    uint64_t index;
    take(&words);
    if (!check_file_read_count(take(&words), &index, problem))
        return problem_set(problem, "start with the argument's number: %s", problem->text);
    if (index >= CHECK_FILE_MAX_ARGUMENTS)
        return problem_set(problem, "a test may have at most %d arguments", CHECK_FILE_MAX_ARGUMENTS);
    while (test->parameter_count <= index)
        (void)APPEND(test->parameters, test->parameter_count);
    FileParameter *parameter = &test->parameters[index];
    FileArgument *argument = is_output ? &parameter->out : &parameter->in;
    if (argument->contents)
        return problem_set(problem, "argument %zu is given twice in this test", (size_t)index);
    argument->kind = skip(&words, "buffer")    ? FILE_BUFFER
                     : skip(&words, "image")   ? FILE_IMAGE
                     : skip(&words, "sampler") ? FILE_SAMPLER
                                               : FILE_VALUE;
    if (is_output && argument->kind != FILE_BUFFER && argument->kind != FILE_IMAGE)
        return problem_set(problem, "an output is a buffer or an image, as in: 0 buffer int[2] 5 7");
    if (!(argument->kind == FILE_SAMPLER ? read_sampler(&words, argument)
                                         : read_typed(&words, argument, is_output)))
        return false;
    return *words.word ? problem_set(problem, "'%.40s' does not belong here", words.word)
                       : check_pair(parameter, problem);
}
