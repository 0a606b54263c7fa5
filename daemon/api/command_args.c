#include "daemon/api/command_args.h"

#include <stdlib.h>
#include <string.h>

#include "common/model/selector.h"
#include "common/util/duration.h"
#include "common/util/random.h"

static bool read_text(const json_t *value, char *text, size_t size, Problem *problem) {
    if (!json_is_string(value))
        return problem_set(problem, "it must be text");
    if (json_string_length(value) >= size)
        return problem_set(problem, "it may take up to %zu bytes", size - 1);
    text_copy_line(text, size, json_string_value(value));
    return true;
}

/* Text with commas in it, or an array of such. */
static bool read_list(const json_t *value, TextList *list, Problem *problem) {
    for (size_t i = 0; i < (json_is_array(value) ? json_array_size(value) : 1); i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        if (!json_is_string(item))
            return problem_set(problem, "it must be text, or an array of texts");
        text_list_split(list, json_string_value(item), ",");
    }
    return list->count || problem_set(problem, "it names nothing; name something, or leave it out");
}

static bool read_devices(const json_t *value, CommandArgs *args, Problem *problem) {
    TextList terms = {0};
    Text joined = {0};
    bool valid = read_list(value, &terms, problem);
    for (size_t i = 0; i < terms.count; i++)
        text_printf(&joined, "%s%s", i ? "," : "", terms.items[i]);
    json_t *text = json_text(joined.bytes);
    valid = valid && read_text(text, args->devices, sizeof args->devices, problem) &&
            selector_validate(args->devices, problem);
    json_decref(text);
    free(joined.bytes);
    text_list_clear(&terms);
    return valid;
}

static bool read_hold(const json_t *value, CommandArgs *args, Problem *problem) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._:@+-";
    return read_text(value, args->hold, sizeof args->hold, problem) &&
           ((*args->hold && !args->hold[strspn(args->hold, allowed)]) ||
            problem_set(problem, "a hold's name has letters, digits and any of . _ : @ + -"));
}

static bool read_seed(const json_t *value, CommandArgs *args, Problem *problem) {
    args->has_seed = true;
    if (json_is_string(value))
        return random_parse_seed(json_string_value(value), &args->seed, problem);
    args->seed = (uint64_t)json_integer_value(value);
    return (json_is_integer(value) && json_integer_value(value) >= 0) ||
           problem_set(problem, "it must be a whole number, or one as text such as \"0x2a\"");
}

static bool read_member(const char *key, const json_t *value, CommandArgs *args, Problem *problem) {
    char duration[64];
    if (text_equal(key, "devices"))
        return read_devices(value, args, problem);
    if (text_equal(key, "checks"))
        return (json_is_array(value) && !json_array_size(value)) || read_list(value, &args->checks, problem);
    if (text_equal(key, "hold"))
        return read_hold(value, args, problem);
    if (text_equal(key, "seed"))
        return read_seed(value, args, problem);
    if (text_equal(key, "profile"))
        return read_text(value, args->profile, sizeof args->profile, problem);
    if (text_equal(key, "reason"))
        return read_text(value, args->reason, sizeof args->reason, problem);
    if (text_equal(key, "note"))
        return read_text(value, args->note, sizeof args->note, problem);
    if (text_equal(key, "entry"))
        return read_text(value, args->entry, sizeof args->entry, problem);
    if (text_equal(key, "against"))
        return (args->against = value);
    bool *flag = text_equal(key, "undo")    ? &args->undo
                 : text_equal(key, "force") ? &args->force
                 : text_equal(key, "stop")  ? &args->stop
                                            : NULL;
    if (flag) {
        *flag = json_is_true(value);
        return json_is_boolean(value) || problem_set(problem, "it must be true or false");
    }
    if (text_equal(key, "incident"))
        return (args->incident = json_integer_value(value)) > 0 ||
               problem_set(problem, "it must be an incident's number");
    return read_text(value, duration, sizeof duration, problem) &&
           duration_parse(duration, &args->duration_ns, problem);
}

bool command_args_read(const json_t *body, const char *members, CommandArgs *args, Problem *problem) {
    TextList allowed = {0};
    text_list_split(&allowed, members, ",");
    *args = (CommandArgs){0};
    bool valid = true;
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)body, key, value) {
        if (valid && !text_list_has(&allowed, key))
            valid = problem_set(problem, "there is no member '%.60s'; choose from: %s", key, members);
        else if (valid && !json_is_null(value) && !read_member(key, value, args, problem))
            valid = problem_set(problem, "%s: %s", key, problem->text);
    }
    text_list_clear(&allowed);
    return valid;
}

bool command_means(const CommandCall *call, const RigDevice *device) {
    if (call->only)
        return text_equal(call->only, device->identity.device.id);
    return !*call->args.devices || selector_matches(call->args.devices, &device->identity.device);
}

PRINTF_LIKE(4, 0)
static Answer answer_under(unsigned status, json_t *json, const char *key, const char *format,
                           va_list arguments) {
    char *words = xvasprintf(format, arguments);
    json_object_set_new(json, key, json_text(words));
    free(words);
    return (Answer){status, json};
}

Answer answer_with(unsigned status, json_t *json, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Answer answer = answer_under(status, json, "message", format, arguments);
    va_end(arguments);
    return answer;
}

Answer answer_refusal(unsigned status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Answer answer = answer_under(status, json_object(), "error", format, arguments);
    va_end(arguments);
    return answer;
}
