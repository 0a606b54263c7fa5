#include "common/util/problem.h"

#include <stdlib.h>

#include "common/util/text.h"

bool problem_set(Problem *problem, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    text_copy_line(problem->text, sizeof problem->text, text);
    free(text);
    return false;
}
