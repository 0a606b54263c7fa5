/* A result: what one check found in one run. A worker reports each variant in the same form. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/model/unit_set.h"
#include "common/util/json.h"

/* The faults are OUTCOME_FAIL to OUTCOME_ERROR, worst first. */
typedef enum {
    OUTCOME_PASS,
    OUTCOME_FAIL,
    OUTCOME_CRASH,
    OUTCOME_TIMEOUT,
    OUTCOME_ERROR,
    OUTCOME_SKIP,
    OUTCOME_BUSY,
    OUTCOME_COUNT,
} Outcome;

#define UNMEASURED INT64_C(-1)

/* Signatures that gpuvet's own rules refer to. */
#define SIGNATURE_UNEXPLAINED "unexplained"
#define SIGNATURE_MACHINE_DOWN "crash:machine"

/* The start of the reason for a variant that is skipped because a known defect says that it crashes. */
#define KNOWN_CRASH_REASON "known to crash or hang this driver"

/* The lists in `evidence.left_out`: variants that only `deep` or another seed takes, that the user left out,
 * and that came after a fault or an interruption. */
#define LEFT_OUT_PROFILE "profile"
#define LEFT_OUT_EXCLUDED "excluded"
#define LEFT_OUT_UNREACHED "unreached"

/* Metrics of the checks that go over the device's memory. */
#define METRIC_MEMORY_TESTED "memory_tested"
#define METRIC_MEMORY_COVERAGE "coverage"

/* Metrics of the checks that compare compute units. */
#define METRIC_OPERATIONS "operations"
#define METRIC_UNITS "units"
#define METRIC_UNITS_REACHED "units_reached" /* absent if the device does not tell its units apart */

/* A result's JSON lists no more faults or skips than this. */
enum { MAX_LISTED_VARIANTS = 256 };

/* What one variant of a check found. It owns its strings, and any may be NULL. */
typedef struct {
    char *name;
    Outcome outcome;
    char *signature, *message, *known_id, *output_hash;
    UnitSet units;
} VariantResult;

/* It owns its strings and JSON. Any string but `check` may be NULL. */
typedef struct {
    int64_t id; /* 0 until stored */
    char *check, *variant;
    Outcome outcome;
    char *phase, *signature, *message;
    char *known_id, *known_note;
    UnitSet units; /* the compute units that were wrong, in any variant; empty if not known */
    int64_t values_checked;
    int64_t build_ns, kernel_ns, wall_ns; /* or UNMEASURED */
    json_t *metrics, *evidence;           /* objects */
    /* Set in a result merged from several variants. Its JSON lists only the faults and, for a pass, the
     * skips, so a result that was read back lacks the variants that passed. */
    VariantResult *variants;
    size_t variant_count;
    TextList fixed_defects; /* ids of known defects that were expected and did not occur */
} Result;

/* Whether only software goes wrong in that way: it cuts an index to 32 bits, crashes on the host, or calls
 * valid work invalid. */
bool signature_is_of_software(const char *signature);

const char *outcome_name(Outcome outcome);
bool outcome_parse(const char *name, Outcome *outcome);
bool outcome_is_fault(Outcome outcome);

/* A new result is a skip with nothing measured. `variant` may be NULL. */
Result result_new(const char *check, const char *variant);
Result result_copy(const Result *result);
void result_clear(Result *result);
/* Sets the outcome, phase, signature and message. An argument may be one of the result's own strings. */
void result_set(Result *result, Outcome outcome, const char *phase, const char *signature, const char *format,
                ...) PRINTF_LIKE(5, 6);
/* A fault that matches no known defect. */
bool result_is_new_fault(const Result *result);
/* Adds a time to a sum; either may be UNMEASURED. */
void result_add_time(int64_t *sum_ns, int64_t ns);
/* A value that is not finite is left out. */
void result_set_metric(Result *result, const char *name, double value, const char *unit);
/* 0 if the result lacks that metric. */
double result_get_metric(const Result *result, const char *name);
/* Its own verdict. The strings stay the result's. */
VariantResult result_as_variant(const Result *result);
/* Adds the name and outcome of `variant` to `variants`. */
void result_add_variant(Result *result, const Result *variant);

/* The evidence as it is shown and stored: with the lists "faults", "skipped", "fixed" and "units". */
json_t *result_evidence_to_json(const Result *result);
/* The reverse: moves those lists out of `evidence` into the members. */
void result_unpack_evidence(Result *result);
json_t *result_to_json(const Result *result);
/* On success the caller clears `result`. */
bool result_from_json(const json_t *json, Result *result);
