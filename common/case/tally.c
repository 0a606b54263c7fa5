#include "common/case/tally.h"

Comparison *case_tally(Case *test, const char *what, uint64_t count, uint64_t planted_bits) {
    Buffer *buffer = case_filled(test, what, TYPE_ULONG, sizeof(Tally) / sizeof(uint64_t), 0);
    Comparison *comparison = case_expect_data(test, buffer, (Data){.kind = DATA_NONE});
    comparison->kind = COMPARE_TALLY;
    comparison->tally_count = count;
    comparison->tally_planted_bits = planted_bits;
    return comparison;
}

static bool is_sign_extended(const FaultModel *model, const Mismatch *mismatch) {
    (void)model;
    return mismatch->actual == (uint64_t)type_extend(TYPE_INT, mismatch->expected);
}

static bool is_truncated(const FaultModel *model, const Mismatch *mismatch) {
    (void)model;
    return mismatch->actual == (uint32_t)mismatch->expected;
}

const FaultModel model_sign_extended_32 = {.name = "sign_extended_32",
                                           .meaning = "the value passed through a signed 32-bit integer",
                                           .explains = is_sign_extended,
                                           .tally_bit = TALLY_SIGN_EXTENDED_32};
const FaultModel model_truncated_32 = {.name = "truncated_32",
                                       .meaning = "the value lost its high 32 bits",
                                       .explains = is_truncated,
                                       .tally_bit = TALLY_TRUNCATED_32};
