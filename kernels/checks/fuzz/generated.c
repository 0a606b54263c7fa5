/* The check that stands for generated kernels. kernels/fuzzer makes its cases, so it has no source here. */
#include "common/model/fuzz_result.h"
#include "kernels/harness/check.h"

const Check fuzz_generated = {
    .name = FUZZ_CHECK,
    .description =
        "Random kernels that are free of undefined behaviour, held against an interpreter on the host. "
        "One that goes wrong every time is reduced to a few lines, and is the driver's fault; one that "
        "does not repeat points at the card.",
    .needs = FEATURE_INT64,
    .from = PROFILE_FUZZ,
};
