#include "cli/junit.h"

void junit_add(Text *out, const Batch *batch) {
    (void)out, (void)batch;
}
