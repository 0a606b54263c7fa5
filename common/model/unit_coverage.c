#include "common/model/unit_coverage.h"

#include <inttypes.h>
#include <math.h>

static void mark_listed(bool *marks, const json_t *list, bool mark) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_int_t number = json_integer_value(json_array_get(list, i));
        if (number >= 0 && number < UNIT_NUMBER_LIMIT)
            marks[number] = mark;
    }
}

UnitCoverage unit_coverage_of(const Result *result) {
    UnitCoverage coverage = {.unit_count =
                                 (uint64_t)fmin(fmax(result_get_metric(result, METRIC_UNITS), 0), UINT32_MAX),
                             .operations = result_get_metric(result, METRIC_OPERATIONS),
                             .is_numbered = json_object_get(result->metrics, METRIC_UNITS_REACHED) != NULL};
    const json_t *reached = json_object_get(result->evidence, "reached_units");
    for (size_t unit = 0; coverage.is_numbered && !reached && unit < UNIT_NUMBER_LIMIT; unit++)
        coverage.reached[unit] = unit < coverage.unit_count;
    mark_listed(coverage.reached, reached, true);
    mark_listed(coverage.reached, json_object_get(result->evidence, "unreached_units"), false);
    mark_listed(coverage.slow, json_object_get(result->evidence, "slow_units"), true);
    return coverage;
}

/* NVIDIA counts from 0 up. AMD's numbers are bit fields, so those of the units not reached are unknown. */
static bool counts_from_zero(const UnitCoverage *coverage) {
    for (uint64_t unit = coverage->unit_count; unit < UNIT_NUMBER_LIMIT; unit++)
        if (coverage->reached[unit])
            return false;
    return coverage->is_numbered;
}

static void store_list(Result *result, const char *key, const bool *marks, bool mark, uint64_t end) {
    json_t *list = json_array();
    for (size_t unit = 0; unit < end && unit < UNIT_NUMBER_LIMIT; unit++)
        if (marks[unit] == mark)
            json_array_append_new(list, json_integer((json_int_t)unit));
    json_object_del(result->evidence, key);
    if (json_array_size(list))
        json_object_set(result->evidence, key, list);
    json_decref(list);
}

void unit_coverage_store(const UnitCoverage *coverage, Result *result) {
    if (!coverage->unit_count)
        return;
    result_set_metric(result, METRIC_OPERATIONS, coverage->operations, "operations");
    result_set_metric(result, METRIC_UNITS, (double)coverage->unit_count, "units");
    if (coverage->is_numbered)
        result_set_metric(result, METRIC_UNITS_REACHED, (double)unit_coverage_count_reached(coverage),
                          "units");
    bool is_dense = counts_from_zero(coverage);
    store_list(result, "unreached_units", coverage->reached, false, is_dense ? coverage->unit_count : 0);
    store_list(result, "reached_units", coverage->reached, true, is_dense ? 0 : UNIT_NUMBER_LIMIT);
    store_list(result, "slow_units", coverage->slow, true, UNIT_NUMBER_LIMIT);
}

static void combine(UnitCoverage *coverage, const UnitCoverage *other, bool is_round) {
    if (!coverage->unit_count) {
        *coverage = *other;
        return;
    }
    if (!other->unit_count)
        return;
    coverage->operations += other->operations;
    coverage->is_numbered |= other->is_numbered;
    for (size_t unit = 0; unit < UNIT_NUMBER_LIMIT; unit++) {
        bool *reached = &coverage->reached[unit], *slow = &coverage->slow[unit];
        *reached = is_round ? *reached || other->reached[unit] : *reached && other->reached[unit];
        *slow = is_round ? *slow && other->slow[unit] : *slow || other->slow[unit];
    }
}

void unit_coverage_add_round(UnitCoverage *coverage, const UnitCoverage *round) {
    combine(coverage, round, true);
}

void unit_coverage_add_variant(UnitCoverage *coverage, const UnitCoverage *variant) {
    combine(coverage, variant, false);
}

size_t unit_coverage_count_reached(const UnitCoverage *coverage) {
    size_t count = 0;
    for (size_t unit = 0; unit < UNIT_NUMBER_LIMIT; unit++)
        count += coverage->reached[unit];
    return count;
}

void unit_coverage_describe_gaps(const UnitCoverage *coverage, Text *out) {
    size_t reached = unit_coverage_count_reached(coverage);
    if (coverage->is_numbered && reached < coverage->unit_count)
        text_printf(out,
                    "; only %zu of the %" PRIu64 " compute units were reached, and the rest are untested",
                    reached, coverage->unit_count);
    UnitSet slow = {0};
    for (size_t unit = 0; unit < UNIT_NUMBER_LIMIT; unit++)
        if (coverage->slow[unit])
            unit_set_add(&slow, unit);
    if (!slow.count)
        return;
    text_add(out, "; ");
    unit_set_describe(&slow, out);
    text_add(out, " took more than twice as long as the others");
}
