#include "runner/signs/sign.h"

#include "common/util/json_fields.h"

const char *const sign_kind_names[SIGN_KIND_COUNT] = {"note", "program", "doubt", "fault", "reset"};

static const Field fields[] = {FIELD("at", Sign, at, TIME),           FIELD("check", Sign, check, TEXT),
                               FIELD("variant", Sign, variant, TEXT), FIELD("message", Sign, message, TEXT),
                               FIELD("process", Sign, process, TEXT), {0}};

bool sign_is_of_memory(const Sign *sign) {
    static const char *const memory_xids[] = {"48", "64", "92", "94", "95", "140"};
    bool is_of_memory = text_equal(sign->check, SIGN_CHECK_ECC) || text_equal(sign->check, SIGN_CHECK_REMAP);
    for (size_t i = 0; i < COUNT_OF(memory_xids); i++)
        is_of_memory |= text_equal(sign->variant, memory_xids[i]);
    return is_of_memory;
}

bool sign_may_be_own_doing(const Sign *sign) {
    return (sign->kind == SIGN_PROGRAM || sign->kind == SIGN_DOUBT) && sign->course == SIGN_ONCE &&
           !sign_is_of_memory(sign) && !text_equal(sign->check, SIGN_CHECK_PCIE) &&
           (!sign->pid || text_equal(sign->process, SIGN_WORKER_NAME));
}

json_t *sign_to_json(const Sign *sign) {
    json_t *json = fields_to_json(fields, sign);
    json_object_update_new(json, json_pack("{so? ss}", "pid", sign->pid ? json_integer(sign->pid) : NULL,
                                           "kind", sign_kind_names[sign->kind]));
    return json;
}

Sign sign_from_json(const json_t *json) {
    Sign sign = {.kind = json_get_choice(json, "kind", sign_kind_names, SIGN_KIND_COUNT),
                 .pid = json_get_integer(json, "pid", 0)};
    fields_from_json(fields, json, &sign);
    return sign;
}
