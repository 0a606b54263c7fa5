#include "common/util/json_fields.h"

#include <inttypes.h>

#include "common/util/clock.h"
#include "common/util/random.h"

static json_t *member_to_json(FieldKind kind, const void *member) {
    switch (kind) {
    case FIELD_TEXT:
        return json_text_or_null(member);
    case FIELD_INTEGER:
        return json_integer(*(const int64_t *)member);
    case FIELD_FLAG:
        return json_boolean(*(const bool *)member);
    case FIELD_TIME:
        return *(const int64_t *)member ? json_string(clock_format(*(const int64_t *)member).text)
                                        : json_null();
    case FIELD_SEED:
        return json_sprintf("0x%016" PRIx64, *(const uint64_t *)member);
    default:
        return json_real(*(const double *)member);
    }
}

json_t *fields_to_json(const Field *fields, const void *record) {
    json_t *json = json_object();
    for (const Field *field = fields; field->name; field++)
        json_object_set_new(json, field->name,
                            member_to_json(field->kind, (const char *)record + field->offset));
    return json;
}

static void member_from_json(const Field *field, const json_t *value, void *member) {
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    Problem ignored;
    switch (field->kind) {
    case FIELD_TEXT:
        text_copy_line(member, field->size, text);
        break;
    case FIELD_INTEGER:
        *(int64_t *)member = json_integer_value(value);
        break;
    case FIELD_FLAG:
        *(bool *)member = json_is_true(value);
        break;
    case FIELD_TIME:
        if (!clock_parse(text, member))
            *(int64_t *)member = 0;
        break;
    case FIELD_SEED:
        if (!random_parse_seed(text, member, &ignored))
            *(uint64_t *)member = 0;
        break;
    default:
        *(double *)member = json_number_value(value);
    }
}

void fields_from_json(const Field *fields, const json_t *json, void *record) {
    for (const Field *field = fields; field->name; field++)
        member_from_json(field, json_object_get(json, field->name), (char *)record + field->offset);
}
