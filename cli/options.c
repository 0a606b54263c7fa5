#include "cli/options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/model/selector.h"
#include "common/util/random.h"

bool options_read_checks(const char *value, void *field, Problem *problem) {
    TextList *checks = field;
    size_t before = checks->count;
    text_list_split(checks, value, ",");
    return checks->count > before ||
           problem_set(problem, "'%.60s' names no check; `gpuvet checks` lists them", value);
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
    free(options->devices.bytes);
    *options = (Options){0};
}
