#include "cli/options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/model/run_details.h"
#include "common/model/selector.h"
#include "common/util/random.h"

bool options_read_checks(const char *value, void *field, Problem *problem) {
    TextList *checks = field;
    size_t before = checks->count;
    text_list_split(checks, value, ",");
    return checks->count > before ||
           problem_set(problem, "'%.60s' names no check; `gpuvet checks` lists them", value);
}

bool options_read_check_file(const char *value, void *field, Problem *problem) {
    text_list_add(field, value);
    return strcasestr(basename(value), ".cl") ||
           problem_set(problem,
                       "run takes no argument '%.60s', only .cl files; name a check with --check, or a "
                       "folder with --check-dir",
                       value);
}

/* Not split at commas, which a variant's name may have. */
bool options_read_pattern(const char *value, void *field, Problem *problem) {
    text_list_add(field, value);
    return *value != ':' ||
           problem_set(problem, "'%.60s' names no check; write '*%.60s' for any", value, value);
}

bool options_read_build_options(const char *value, void *field, Problem *problem) {
    return strlen(value) < BUILD_OPTIONS_SIZE
               ? value_read_borrowed(value, field, problem)
               : problem_set(problem, "give at most %d bytes", BUILD_OPTIONS_SIZE - 1);
}

bool options_read_label(const char *value, void *field, Problem *problem) {
    return run_details_check_label(value, problem) && value_read_borrowed(value, field, problem);
}

bool options_read_devices(const char *value, void *field, Problem *problem) {
    Text *devices = field;
    text_printf(devices, "%s%s", devices->length ? "," : "", value);
    return selector_validate(value, problem);
}

bool options_read_number(const char *value, void *field, Problem *problem) {
    int64_t *number = field;
    errno = 0;
    *number = strtoll(value, NULL, 10);
    return (!errno && !value[strspn(value, "0123456789")] && *number > 0) ||
           problem_set(problem, "'%.60s' is not a number from 1 up; write it in digits", value);
}

bool options_read_profile(const char *value, void *field, Problem *problem) {
    return profile_parse(value, field, problem);
}

bool options_read_seed(const char *value, void *field, Problem *problem) {
    Options *options = field;
    options->has_seed = true;
    return random_parse_seed(value, &options->seed, problem);
}

void options_clear(Options *options) {
    text_list_clear(&options->checks);
    text_list_clear(&options->check_files);
    text_list_clear(&options->variants);
    text_list_clear(&options->excluded);
    free(options->devices.bytes);
    *options = (Options){0};
}
