#include "kernels/harness/compare_streams.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/model/protocol.h"
#include "kernels/harness/slow_units.h"

enum { STRIKES_KEPT = 16, FIELDS_NAMED = 6 };

struct StreamComparer {
    UnitCoverage coverage;
    uint64_t compared, wrong, wrong_bits;
    double operations; /* in all groups, right or wrong */
    uint64_t wrong_groups[UNIT_NUMBER_LIMIT];
    bool has_wrong_result[UNIT_NUMBER_LIMIT]; /* and not only a record that was damaged afterwards */
    bool lacks_majority;                      /* somewhere it is not known which groups are right */
    TextList fields;                          /* those that were wrong */
    json_t *strikes;

    /* The message is about the first field that was wrong. */
    const Comparison *first_comparison;
    size_t first_field;
    uint64_t first_field_wrong;
    double first_field_results; /* on the units that were wrong, or else on all */
};

/* The records of one stream's groups. */
typedef struct {
    const Comparison *comparison;
    const void *records;
    size_t stream;
} Witnesses;

typedef struct {
    uint64_t sum, shifted;
} Digests;

/* How many of a group's pairs of digests were wrong. */
typedef struct {
    size_t in_any, in_both;
} WrongPairs;

static bool digests_equal(Digests a, Digests b) {
    return a.sum == b.sum && a.shifted == b.shifted;
}

static Digests digests_in(const Comparison *comparison, const void *records, size_t group, size_t at) {
    at += group * streams_record_words(comparison->streams);
    return (Digests){type_load(comparison->buffer->type, records, at),
                     type_load(comparison->buffer->type, records, at + comparison->streams->items)};
}

/* UNIT_NUMBER_LIMIT or more if it is not known. */
static uint64_t unit_of(const Comparison *comparison, const void *records, size_t group) {
    return type_load(comparison->buffer->type, records,
                     group * streams_record_words(comparison->streams) + RECORD_UNIT);
}

static size_t count_groups(const Comparison *comparison) {
    return comparison->buffer->count / streams_record_words(comparison->streams);
}

/* Returns false unless more than half of the groups give the same digests. */
static bool find_majority(const Witnesses *witnesses, size_t at, Digests *majority) {
    const Comparison *comparison = witnesses->comparison;
    size_t count = comparison->streams->witnesses, first = witnesses->stream * count, lead = 0, votes = 0;
    for (size_t group = first; group < first + count; group++) {
        Digests own = digests_in(comparison, witnesses->records, group, at);
        if (!lead)
            *majority = own;
        lead = digests_equal(own, *majority) ? lead + 1 : lead - 1;
    }
    for (size_t group = first; group < first + count; group++)
        votes += digests_equal(digests_in(comparison, witnesses->records, group, at), *majority);
    return 2 * votes > count;
}

/* Finds the one result that accounts for both differences. Returns false if several results were wrong. */
static bool locate(const Comparison *comparison, Digests difference, uint64_t *step) {
    const Streams *streams = comparison->streams;
    uint64_t shifted = difference.sum;
    for (uint64_t result = streams->steps * streams->results_per_step; shifted && result-- > 0;) {
        if (shifted == difference.shifted) {
            *step = result / streams->results_per_step;
            return true;
        }
        shifted = streams_shift(comparison->buffer->type, shifted);
    }
    return false;
}

static void keep_strike(StreamComparer *comparer, const Witnesses *witnesses, size_t group, size_t field,
                        size_t item, Digests difference) {
    const Streams *streams = witnesses->comparison->streams;
    uint64_t unit = unit_of(witnesses->comparison, witnesses->records, group), step = 0;
    bool located = locate(witnesses->comparison, difference, &step);
    Text operands = {0};
    if (located && streams->describe)
        streams->describe(streams, field, streams_counter(streams, witnesses->stream, item, step), &operands);
    comparer->wrong_bits |= located ? difference.sum : 0;
    json_array_append_new(
        comparer->strikes,
        json_pack("{so sI sI so so so so}",                                                        //
                  "unit", unit < UNIT_NUMBER_LIMIT ? json_integer((json_int_t)unit) : json_null(), //
                  "group", (json_int_t)group,                                                      //
                  "item", (json_int_t)item,                                                        //
                  "operation", json_text(streams->fields[field]),                                  //
                  "step", located ? json_integer((json_int_t)step) : json_null(),                  //
                  "operands", json_text(operands.bytes),                                           //
                  "wrong_bits", located ? json_hex(difference.sum) : json_null()));
    free(operands.bytes);
}

static void note_wrong(StreamComparer *comparer, const Comparison *comparison, size_t field) {
    if (!comparer->wrong++) {
        comparer->first_comparison = comparison;
        comparer->first_field = field;
    }
    comparer->first_field_wrong += comparison == comparer->first_comparison && field == comparer->first_field;
    if (!text_list_has(&comparer->fields, comparison->streams->fields[field]))
        text_list_add(&comparer->fields, comparison->streams->fields[field]);
}

/* `wrong_pairs` is by group. */
static void compare_item(StreamComparer *comparer, const Witnesses *witnesses, size_t field, size_t item,
                         WrongPairs *wrong_pairs) {
    const Comparison *comparison = witnesses->comparison;
    size_t at = streams_digest_at(comparison->streams, field, item), count = comparison->streams->witnesses;
    uint64_t poison = POISON & type_mask(comparison->buffer->type);
    Digests right = {0};
    if (comparison->expected.kind == DATA_BYTES)
        right = digests_in(comparison, comparison->expected.bytes, 0, at);
    else
        comparer->lacks_majority |= !find_majority(witnesses, at, &right);
    for (size_t group = witnesses->stream * count; count--; group++) {
        Digests own = digests_in(comparison, witnesses->records, group, at);
        if (digests_equal(own, right) && !digests_equal(own, (Digests){poison, poison}))
            continue;
        wrong_pairs[group].in_any++;
        wrong_pairs[group].in_both += own.sum != right.sum && own.shifted != right.shifted;
        note_wrong(comparer, comparison, field);
        if (json_array_size(comparer->strikes) < STRIKES_KEPT)
            keep_strike(comparer, witnesses, group, field, item,
                        (Digests){own.sum ^ right.sum, own.shifted ^ right.shifted});
    }
}

/* The fast test for the usual outcome. */
static bool all_agree(const Witnesses *witnesses) {
    const Comparison *comparison = witnesses->comparison;
    const Streams *streams = comparison->streams;
    Type word = comparison->buffer->type;
    size_t size = streams_record_words(streams) * type_size(word),
           header = RECORD_HEADER_WORDS * type_size(word);
    const char *first = (const char *)witnesses->records + witnesses->stream * streams->witnesses * size;
    const char *right = comparison->expected.kind == DATA_BYTES ? comparison->expected.bytes : first;
    for (size_t at = RECORD_HEADER_WORDS; at < streams_record_words(streams); at++)
        if (type_load(word, first, at) == (POISON & type_mask(word)))
            return false;
    for (size_t group = 0; group < streams->witnesses; group++)
        if (memcmp(first + group * size + header, right + header, size - header) != 0)
            return false;
    return true;
}

static void count_first_field(StreamComparer *comparer, const Comparison *comparison, const void *records) {
    const Streams *streams = comparison->streams;
    for (size_t group = 0; group < count_groups(comparison); group++) {
        uint64_t unit = unit_of(comparison, records, group);
        if (unit >= UNIT_NUMBER_LIMIT ? !comparer->coverage.is_numbered : comparer->wrong_groups[unit] > 0)
            comparer->first_field_results +=
                (double)(streams->items * streams->steps * streams->results_per_step);
    }
}

StreamComparer *compare_streams_open(uint64_t unit_count) {
    StreamComparer *comparer = xcalloc(1, sizeof *comparer);
    comparer->coverage.unit_count = unit_count;
    comparer->strikes = json_array();
    return comparer;
}

void compare_streams(StreamComparer *comparer, const Comparison *comparison, const void *records) {
    const Streams *streams = comparison->streams;
    size_t groups = count_groups(comparison);
    WrongPairs *wrong_pairs = xcalloc(groups, sizeof *wrong_pairs);
    for (Witnesses each = {comparison, records, 0}; each.stream < groups / streams->witnesses;
         each.stream++) {
        if (all_agree(&each))
            continue;
        for (size_t field = 0; field < streams->field_count; field++)
            for (size_t item = 0; item < streams->items; item++)
                compare_item(comparer, &each, field, item, wrong_pairs);
    }
    double operations = (double)(streams->items * streams->steps) * (double)streams->operations_per_step;
    for (size_t group = 0; group < groups; group++) {
        uint64_t unit = unit_of(comparison, records, group);
        comparer->coverage.operations += wrong_pairs[group].in_any ? 0 : operations;
        if (unit >= UNIT_NUMBER_LIMIT)
            continue;
        comparer->coverage.reached[unit] = comparer->coverage.is_numbered = true;
        comparer->wrong_groups[unit] += wrong_pairs[group].in_any > 0;
        /* A wrong result changes both digests of its item. Damaged memory changes one, or whole records. */
        comparer->has_wrong_result[unit] |=
            wrong_pairs[group].in_both > 0 && wrong_pairs[group].in_both < streams->items;
    }
    comparer->operations += (double)groups * operations;
    comparer->compared += groups * streams->field_count * streams->items;
    slow_units_mark(comparison, records, &comparer->coverage);
    if (comparison == comparer->first_comparison)
        count_first_field(comparer, comparison, records);
    free(wrong_pairs);
}

/* What most units share is no fault of single units, so it names none. Nor does one damaged record, which may
 * be the memory's or the driver's doing. */
static UnitSet name_units(const StreamComparer *comparer) {
    UnitSet units = {0};
    size_t wrong = 0, named = 0;
    for (size_t unit = 0; unit < UNIT_NUMBER_LIMIT; unit++) {
        wrong += comparer->wrong_groups[unit] > 0;
        if (comparer->wrong_groups[unit] > 1 || comparer->has_wrong_result[unit]) {
            unit_set_add(&units, unit);
            named++;
        }
    }
    bool are_few = named == units.count && 2 * wrong < unit_coverage_count_reached(&comparer->coverage);
    return are_few && !comparer->lacks_majority ? units : (UnitSet){0};
}

static void describe_single_result(const StreamComparer *comparer, Text *message) {
    for (size_t i = 0; i < json_array_size(comparer->strikes); i++) {
        const json_t *strike = json_array_get(comparer->strikes, i);
        const char *bits = json_get_text(strike, "wrong_bits"), *operands = json_get_text(strike, "operands");
        if (!bits || !text_equal(json_get_text(strike, "operation"), comparer->fields.items[0]))
            continue;
        text_printf(message, "; one was wrong in the bits 0x%" PRIx64 "%s%s",
                    (uint64_t)strtoull(bits, NULL, 16), operands ? ", with " : "", operands ? operands : "");
        return;
    }
}

/* `earlier_operations` passed in earlier rounds, which makes the fault that much rarer. */
static void write_failure(const StreamComparer *comparer, double earlier_operations, Result *result) {
    bool by_host = comparer->first_comparison->expected.kind == DATA_BYTES;
    double rounds = comparer->operations > 0 ? 1 + earlier_operations / comparer->operations : 1;
    Text message = {0};
    result->units = name_units(comparer);
    if (result->units.count)
        unit_set_describe(&result->units, &message);
    else
        text_add(&message, "work-groups");
    text_printf(&message, " differed from %s in %s: at least %" PRIu64 " of %.0f results",
                by_host               ? "the host"
                : result->units.count ? "the other units"
                                      : "others with the same inputs",
                comparer->fields.items[0], comparer->first_field_wrong,
                comparer->first_field_results * rounds);
    describe_single_result(comparer, &message);
    for (size_t i = 1; i < MIN(comparer->fields.count, FIELDS_NAMED); i++)
        text_printf(&message, "%s%s", i == 1 ? "; also wrong: " : "; ", comparer->fields.items[i]);
    if (comparer->fields.count > FIELDS_NAMED)
        text_printf(&message, " and %zu more", comparer->fields.count - FIELDS_NAMED);
    result_set(result, OUTCOME_FAIL, PHASE_COMPARE,
               result->units.count ? "wrong_unit" : SIGNATURE_UNEXPLAINED, "%s", message.bytes);
    free(message.bytes);

    json_object_set(result->evidence, "strikes", comparer->strikes);
    json_object_set_new(result->evidence, "mismatch_count", json_integer((json_int_t)comparer->wrong));
    json_object_set_new(result->evidence, "wrong_fields", json_text_list(&comparer->fields));
    if (comparer->wrong_bits)
        json_object_set_new(result->evidence, "wrong_bits", json_hex(comparer->wrong_bits));
}

static void write_pass(const UnitCoverage *coverage, Result *result) {
    Text message = {0};
    if (coverage->is_numbered)
        text_printf(&message, "%zu compute units agree", unit_coverage_count_reached(coverage));
    else
        text_add(&message, "all work-groups agree; the driver does not say which compute units ran them");
    unit_coverage_describe_gaps(coverage, &message);
    result_set(result, OUTCOME_PASS, NULL, NULL, "%s", message.bytes);
    free(message.bytes);
}

void compare_streams_close(StreamComparer *comparer, Result *result) {
    if (result && comparer->compared) {
        UnitCoverage coverage = unit_coverage_of(result);
        /* Lost work or a damaged guard zone says more than the differences that follow from it. */
        if (result->outcome != OUTCOME_FAIL && comparer->wrong)
            write_failure(comparer, coverage.operations, result);
        unit_coverage_add_round(&coverage, &comparer->coverage);
        unit_coverage_store(&coverage, result);
        if (result->outcome != OUTCOME_FAIL)
            write_pass(&coverage, result);
        result->values_checked += (int64_t)comparer->compared;
    }
    text_list_clear(&comparer->fields);
    json_decref(comparer->strikes);
    free(comparer);
}
