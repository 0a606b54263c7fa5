#include "kernels/checks/support/fixed_answer.h"

enum { INPUT_COUNT = 16 };

void fixed_answer_make(Case *test, const CaseContext *context, const char *name, uint64_t group_size,
                       const uint32_t *answers, size_t items) {
    if (context_group_size(context, group_size) < group_size) {
        case_skip(test, "the device allows no group of %" PRIu64 " items", group_size);
        return;
    }
    Buffer *in = case_input(test, "in", TYPE_UINT, INPUT_COUNT);
    for (size_t i = 0; i < INPUT_COUNT; i++)
        buffer_set(in, i, i);
    Buffer *out = case_output(test, "out", TYPE_UINT, items);
    case_launch(test, name, range_1d(items, group_size), ARG_BUFFER(out), ARG_BUFFER(in));
    Comparison *expected = case_expect(test, out);
    for (size_t item = 0; item < items; item++)
        expect_value(expected, item, answers[item]);
}
