#include "kernels/harness/compare.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/model/protocol.h"
#include "common/util/random.h"
#include "kernels/harness/error_map.h"

enum { MISMATCHES_KEPT = 16, BLOCK_ELEMENTS = 4096, MAX_QUOTED = 200 };

struct Comparer {
    const Case *test;
    FaultModel *models; /* the case's, then model_unwritten; a refuted one loses its name */
    size_t model_count;
    uint64_t checked, wrong, wrong_bits, mismatch_hash;
    Text first;       /* the first thing that was wrong, in words */
    const char *hint; /* of the comparison in which it was found */
    TextList places;  /* the buffers in which anything was wrong */
    TextList fields;  /* the same, but with a buffer's fields in its place where it has any */
    const char *last_field;
    json_t *mismatches;
    ErrorMap map;
};

static bool is_unwritten(const FaultModel *model, const Mismatch *mismatch) {
    (void)model;
    const Buffer *buffer = mismatch->comparison->buffer;
    return buffer->initial.kind != DATA_NONE && mismatch->actual == buffer_get(buffer, mismatch->index);
}

static const FaultModel model_unwritten = {
    .name = "unwritten", .meaning = "the kernel never wrote there", .explains = is_unwritten};

Comparer *compare_open(const Case *test) {
    Comparer *comparer = xmalloc(sizeof *comparer);
    *comparer = (Comparer){.test = test, .mismatches = json_array()};
    for (size_t i = 0; i <= test->model_count; i++)
        *APPEND(comparer->models, comparer->model_count) =
            i < test->model_count ? test->models[i] : model_unwritten;
    return comparer;
}

static void refute_all(Comparer *comparer) {
    for (size_t i = 0; i < comparer->model_count; i++)
        comparer->models[i].name = NULL;
}

static void note_place(Comparer *comparer, const char *place, const Comparison *comparison) {
    if (!comparer->places.count && comparison)
        comparer->hint = comparison->hint;
    if (!text_list_has(&comparer->places, place))
        text_list_add(&comparer->places, place);
}

static void note_field(Comparer *comparer, const char *field) {
    if (field != comparer->last_field && !text_list_has(&comparer->fields, field))
        text_list_add(&comparer->fields, field);
    comparer->last_field = field;
}

/* Records an error that is not one wrong element, such as a damaged guard zone. */
PRINTF_LIKE(4, 5)
static void note_trouble(Comparer *comparer, const char *place, const Comparison *comparison,
                         const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *words = xvasprintf(format, arguments);
    va_end(arguments);
    note_place(comparer, place, comparison);
    note_field(comparer, place);
    if (!comparer->first.length)
        text_add(&comparer->first, words);
    comparer->mismatch_hash = hash_text(comparer->mismatch_hash, words);
    free(words);
}

static bool wants_details(const Comparer *comparer) {
    return json_array_size(comparer->mismatches) < MISMATCHES_KEPT;
}

/* Returns the new entry of the list. */
static json_t *keep_details(Comparer *comparer, const char *where, const Mismatch *mismatch,
                            const char *expected) {
    const Buffer *buffer = mismatch->comparison->buffer;
    ValueText actual = type_format(buffer->type, mismatch->actual);
    if (!comparer->first.length)
        text_printf(&comparer->first, "%s gave %s, expected %s", where, actual.text, expected);
    json_int_t number = 0;
    while (comparer->test->comparisons[number] != mismatch->comparison)
        number++;
    json_t *entry = json_pack("{so so so ss ss ss si so so sI}",             //
                              "where", json_text(where),                     //
                              "expected", json_hex(mismatch->expected),      //
                              "actual", json_hex(mismatch->actual),          //
                              "expected_text", expected,                     //
                              "actual_text", actual.text,                    //
                              "type", type_name(buffer->type),               //
                              "bits", (int)type_bits(buffer->type),          //
                              "buffer", json_text(buffer->name),             //
                              "index", json_sprintf("%zu", mismatch->index), //
                              "comparison", number);
    json_array_append_new(comparer->mismatches, entry);
    return entry;
}

static void describe_element(Comparer *comparer, const Mismatch *mismatch) {
    const Comparison *comparison = mismatch->comparison;
    Type type = comparison->buffer->type;
    Text where = {0}, expected = {0};
    if (comparison->field_count)
        text_printf(&where, "%s at item %zu", comparison->fields[mismatch->field], mismatch->item);
    else
        text_printf(&where, "%s[%zu]", comparison->buffer->name, mismatch->index);
    for (size_t i = 0; i < MAX_OPERANDS && comparison->operands[i]; i++) {
        const Buffer *operand = comparison->operands[i];
        text_printf(&where, "%s%s = %s", i ? ", " : " with ", operand->name,
                    type_format(operand->type, buffer_get(operand, mismatch->item % operand->count)).text);
    }
    text_add(&expected, type_format(type, mismatch->expected).text);
    uint64_t upper = comparison->kind == COMPARE_INTERVAL
                         ? data_element(&comparison->upper, type, mismatch->index)
                         : mismatch->expected;
    if (upper != mismatch->expected)
        text_printf(&expected, " to %s", type_format(type, upper).text);
    json_t *entry = keep_details(comparer, where.bytes, mismatch, expected.bytes);
    if (upper != mismatch->expected)
        json_object_set_new(entry, "upper", json_hex(upper));
    if (comparison->field_count) {
        json_object_set_new(entry, "field", json_text(comparison->fields[mismatch->field]));
        json_object_set_new(entry, "item", json_integer((json_int_t)mismatch->item));
    }
    free(where.bytes);
    free(expected.bytes);
}

static void note_mismatch(Comparer *comparer, const Comparison *comparison, size_t index, uint64_t expected,
                          uint64_t actual) {
    size_t items = comparison_items(comparison);
    Mismatch mismatch = {comparison, index, index / items, index % items, expected, actual};
    note_place(comparer, comparison->buffer->name, comparison);
    note_field(comparer,
               comparison->field_count ? comparison->fields[mismatch.field] : comparison->buffer->name);
    error_map_add(&comparer->map, comparer->test, comparison, index);
    comparer->wrong++;
    comparer->wrong_bits |= expected ^ actual;
    comparer->mismatch_hash = hash_number(hash_number(comparer->mismatch_hash, index), actual);
    for (FaultModel *model = comparer->models; model < comparer->models + comparer->model_count; model++)
        if (model->name && !model->explains(model, &mismatch))
            model->name = NULL;
    if (wants_details(comparer))
        describe_element(comparer, &mismatch);
}

static bool is_within(Type type, uint64_t lowest, uint64_t highest, uint64_t actual) {
    if (type_is_nan(type, lowest))
        return type_is_nan(type, actual);
    uint64_t rank = type_rank(type, actual);
    return rank >= type_rank(type, lowest) && rank <= type_rank(type, highest);
}

static bool is_allowed(const Comparison *comparison, size_t index, uint64_t lowest, uint64_t actual) {
    Type type = comparison->buffer->type;
    if (comparison->partial && actual == buffer_get(comparison->buffer, index))
        return true;
    if (comparison->kind == COMPARE_EXACT)
        return !((lowest ^ actual) & ~comparison->ignored_bits);
    return is_within(type, lowest, data_element(&comparison->upper, type, index), actual) ||
           (comparison->other_lower.kind != DATA_NONE &&
            is_within(type, data_element(&comparison->other_lower, type, index),
                      data_element(&comparison->other_upper, type, index), actual));
}

static void compare_block(Comparer *comparer, const Comparison *comparison, size_t first, size_t count,
                          const void *actual) {
    uint64_t scratch[BLOCK_ELEMENTS];
    Type type = comparison->buffer->type;
    const void *expected = data_view(&comparison->expected, type, first, count, scratch);
    if (memcmp(expected, actual, count * type_size(type)) == 0)
        return;
    for (size_t i = 0; i < count; i++) {
        uint64_t wanted = type_load(type, expected, i), given = type_load(type, actual, i);
        if (given != wanted && !is_allowed(comparison, first + i, wanted, given))
            note_mismatch(comparer, comparison, first + i, wanted, given);
    }
}

void compare_elements(Comparer *comparer, const Comparison *comparison, size_t first, size_t count,
                      const void *actual) {
    size_t end = MIN(first + count, comparison->first + comparison_length(comparison));
    for (size_t at = MAX(first, comparison->first); at < end; at += BLOCK_ELEMENTS) {
        size_t length = MIN(BLOCK_ELEMENTS, end - at);
        comparer->checked += length;
        compare_block(comparer, comparison, at, length,
                      (const char *)actual + (at - first) * type_size(comparison->buffer->type));
    }
}

static int by_place(const void *a, const void *b) {
    uint64_t left = ((const TallyRecord *)a)->where, right = ((const TallyRecord *)b)->where;
    return (left > right) - (left < right);
}

static void note_tally_records(Comparer *comparer, const Comparison *comparison, const Tally *tally,
                               uint32_t refuted) {
    TallyRecord records[TALLY_RECORDS];
    size_t count = MIN(tally->record_count, TALLY_RECORDS);
    memcpy(records, tally->records, sizeof records);
    qsort(records, count, sizeof *records, by_place);
    for (FaultModel *model = comparer->models; model < comparer->models + comparer->model_count; model++)
        if (!model->tally_bit || model->tally_bit & refuted)
            model->name = NULL;
    for (size_t i = 0; i < count; i++)
        error_map_add(&comparer->map, comparer->test, comparison, records[i].where);
    for (size_t i = 0; i < count && wants_details(comparer); i++) {
        Mismatch mismatch = {.comparison = comparison,
                             .index = records[i].where,
                             .expected = records[i].expected,
                             .actual = records[i].actual};
        char *where = xasprintf("%s at 0x%" PRIx64, comparison->buffer->name, records[i].where);
        keep_details(comparer, where, &mismatch, type_format(TYPE_ULONG, mismatch.expected).text);
        free(where);
    }
}

void compare_tally(Comparer *comparer, const Comparison *comparison, const Tally *tally) {
    const char *what = comparison->buffer->name;
    uint64_t compared = 0, mismatched = 0, bits = 0;
    uint32_t refuted = 0;
    for (size_t lane = 0; lane < TALLY_LANES; lane++) {
        compared += tally->compared[lane];
        mismatched += tally->mismatched[lane];
        refuted |= tally->refuted[lane];
        bits |= (uint64_t)tally->high_bits[lane] << 32 | tally->low_bits[lane];
    }
    comparer->checked += compared;
    if (mismatched || tally->record_count || bits) {
        note_place(comparer, what, comparison);
        note_tally_records(comparer, comparison, tally, refuted);
        note_trouble(comparer, what, comparison,
                     "the device counted %" PRIu64 " mismatches of %s, in bits 0x%" PRIx64, mismatched, what,
                     bits);
        comparer->wrong += mismatched;
        comparer->wrong_bits |= bits;
    }
    if (comparison->partial)
        return;
    if (compared != comparison->tally_count)
        note_trouble(comparer, what, comparison,
                     "the device compared %" PRIu64 " values of %s, expected %" PRIu64, compared, what,
                     comparison->tally_count);
    else if (tally->planted_count != 1 || tally->planted_bits != comparison->tally_planted_bits)
        note_trouble(comparer, what, comparison,
                     "the mismatch planted in %s was reported %" PRIu32 " times with bits 0x%" PRIx64
                     ", expected once with 0x%" PRIx64,
                     what, tally->planted_count, tally->planted_bits, comparison->tally_planted_bits);
    else
        return;
    refute_all(comparer);
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool has_form(const char *forms, const char *line) {
    for (size_t length;; forms += length + 1) {
        length = strcspn(forms, "\n");
        bool goes_on = length && forms[length - 1] == '*';
        if (strncmp(forms, line, length - goes_on) == 0 && (goes_on || !line[length]))
            return true;
        if (!forms[length])
            return false;
    }
}

/* Removes a line that has one of the forms, if there is one. */
static bool take_line(TextList *lines, const char *forms) {
    for (size_t i = 0; i < lines->count; i++)
        if (has_form(forms, lines->items[i])) {
            free(lines->items[i]);
            lines->items[i] = lines->items[--lines->count];
            return true;
        }
    return false;
}

void compare_printed(Comparer *comparer, const Comparison *comparison, const char *printed) {
    TextList unexpected = {0}, missing = {0};
    for (const char *at = printed; (at = strstr(at, PRINTED_MARK)); at += strcspn(at, "\r\n")) {
        char *line = xasprintf("%.*s", (int)MIN(strcspn(at, "\r\n"), MAX_QUOTED), at);
        text_list_add(&unexpected, line);
        free(line);
    }
    for (size_t i = 0; i < comparison->lines.count; i++)
        if (!take_line(&unexpected, comparison->lines.items[i]))
            text_list_add(&missing, comparison->lines.items[i]);
    for (size_t i = 0; i < missing.count; i++)
        missing.items[i][strcspn(missing.items[i], "\n")] = '\0';
    comparer->checked += comparison->lines.count;

    /* Lines start with their item's number, so sorting pairs each with the one that it should have been. */
    if (unexpected.count && missing.count) {
        qsort(unexpected.items, unexpected.count, sizeof(char *), by_text);
        qsort(missing.items, missing.count, sizeof(char *), by_text);
    }
    for (size_t i = 0; i < MAX(unexpected.count, missing.count); i++) {
        const char *actual = i < unexpected.count ? unexpected.items[i] : "";
        const char *expected = i < missing.count ? missing.items[i] : "";
        note_trouble(comparer, "printed text", comparison, "printf wrote \"%s\", expected \"%s\"", actual,
                     expected);
        if (wants_details(comparer))
            json_array_append_new(comparer->mismatches,
                                  json_pack("{ss ss so so}", "where", "printed text", "type", "text",
                                            "expected", json_text(expected), "actual", json_text(actual)));
        comparer->wrong++;
        for (FaultModel *model = comparer->models; model < comparer->models + comparer->model_count; model++)
            if (!model->explains_line || !model->explains_line(actual, expected))
                model->name = NULL;
    }
    text_list_clear(&unexpected);
    text_list_clear(&missing);
}

void compare_guard(Comparer *comparer, const Buffer *buffer, int64_t position, const uint8_t *zone,
                   size_t size) {
    for (size_t i = 0; i < size; i++)
        if (zone[i] != (uint8_t)POISON) {
            note_trouble(comparer, "a guard zone", NULL,
                         "byte %" PRId64 " of %s, outside its %zu bytes, was overwritten with 0x%02x",
                         position + (int64_t)i, buffer->name, buffer->count * type_size(buffer->type),
                         zone[i]);
            comparer->mismatch_hash = hash_bytes(comparer->mismatch_hash, zone, size);
            refute_all(comparer);
            return;
        }
}

static void write_failure(Comparer *comparer, Result *result) {
    const FaultModel *model = NULL;
    for (size_t i = comparer->model_count; i-- > 0;)
        if (comparer->models[i].name &&
            (!comparer->models[i].expected_count ||
             comparer->models[i].expected_count(&comparer->models[i]) == comparer->wrong))
            model = &comparer->models[i];

    Text *message = &comparer->first;
    if (model)
        text_printf(message, ": %s", model->meaning);
    if (comparer->hint)
        text_printf(message, "; %s", comparer->hint);
    if (comparer->wrong)
        text_printf(message, " (%" PRIu64 " of %" PRIu64 " values wrong)", comparer->wrong,
                    comparer->checked);
    for (size_t i = 1; !model && i < comparer->places.count; i++)
        text_printf(message, "%s%s", i == 1 ? "; also wrong: " : ", ", comparer->places.items[i]);
    result_set(result, OUTCOME_FAIL, PHASE_COMPARE, model ? model->name : SIGNATURE_UNEXPLAINED, "%s",
               message->bytes);

    json_object_set(result->evidence, "mismatches", comparer->mismatches);
    json_object_set_new(result->evidence, "mismatch_count", json_integer((json_int_t)comparer->wrong));
    json_object_set_new(result->evidence, "wrong_bits", json_hex(comparer->wrong_bits));
    if (comparer->map.comparison)
        json_object_set_new(result->evidence, "map", error_map_to_json(&comparer->map));
    json_t *fields = json_array();
    for (size_t i = 0; i < comparer->fields.count; i++)
        json_array_append_new(fields, json_text(comparer->fields.items[i]));
    json_object_set_new(result->evidence, "wrong_fields", fields);
    json_object_set_new(result->evidence, "mismatch_hash", json_hex(comparer->mismatch_hash));
    if (!comparer->test->seeded)
        json_object_set_new(result->evidence, "output_hash", json_hex(comparer->mismatch_hash));
}

void compare_close(Comparer *comparer, Result *result) {
    if (result) {
        result->values_checked += (int64_t)comparer->checked;
        if (comparer->places.count)
            write_failure(comparer, result);
        else if (comparer->checked)
            result_set(result, OUTCOME_PASS, NULL, NULL, "every value is right");
        else if (comparer->test->only_runs)
            result_set(result, OUTCOME_PASS, NULL, NULL, "it ran to its end, and has no output to compare");
        else
            result_set(result, OUTCOME_SKIP, NULL, NULL, "the case compared nothing");
    }
    json_decref(comparer->mismatches);
    text_list_clear(&comparer->places);
    text_list_clear(&comparer->fields);
    free(comparer->first.bytes);
    free(comparer->models);
    free(comparer);
}
