#include "report/report.h"

char *report_reproducer(const json_t *subject, Problem *problem) {
    (void)subject;
    problem_set(problem, "this is not written yet");
    return NULL;
}

char *report_markdown(const json_t *subject, bool anonymous) {
    (void)subject, (void)anonymous;
    return xstrdup("");
}
