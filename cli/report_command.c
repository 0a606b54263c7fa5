#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/daemon_api.h"
#include "cli/report_folder.h"
#include "common/model/result.h"
#include "common/util/log.h"

static ExitStatus write_files(const Options *options, const char *folder, const json_t *subject, Text *out) {
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    char *paths[] = {xasprintf("%s%sreport.md", folder, slash), xasprintf("%s%sreproducer.c", folder, slash)};
    ExitStatus status = EXIT_OK;
    Problem problem;
    for (size_t i = 0; status == EXIT_OK && !options->force && i < COUNT_OF(paths); i++)
        if (lstat(paths[i], &(struct stat){0}) == 0) {
            log_error("%s exists; choose another --output, or replace it with --force", paths[i]);
            status = EXIT_USAGE;
        }
    if (status == EXIT_OK && !report_folder_write(folder, subject, options->anonymous, &problem)) {
        log_error("%s", problem.text);
        status = EXIT_NO_ANSWER;
    }
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (status == EXIT_OK && (!i || json_is_true(json_object_get(subject, "reproducer"))))
            text_printf(out, "%s\n", paths[i]);
        free(paths[i]);
    }
    return status;
}

static void explain_reproducer(const json_t *subject) {
    int64_t lender = json_get_integer(json_object_get(subject, "case_from"), "result", 0);
    if (!json_is_true(json_object_get(subject, "reproducer")))
        log_warning("there is no reproducer, since no case of this fault is stored; `%s` may make one",
                    json_get_text_or_empty(subject, "replay"));
    else if (lender)
        log_info("the reproducer has the case of result %" PRId64 ", where the same fault showed", lender);
}

static ExitStatus write_report(const Options *options, const json_t *subject, Text *out) {
    Outcome outcome;
    if (!outcome_parse(json_get_text(subject, "outcome"), &outcome) || !outcome_is_fault(outcome)) {
        log_error("result %" PRId64
                  " is no fault: its outcome is %s; `gpuvet history RUN` lists a run's faults",
                  options->result, json_get_text_or_empty(subject, "outcome"));
        return EXIT_FAULT;
    }
    char *folder =
        options->output ? xstrdup(options->output) : xasprintf("gpuvet-report-%" PRId64, options->result);
    ExitStatus status = write_files(options, folder, subject, out);
    if (status == EXIT_OK)
        explain_reproducer(subject);
    free(folder);
    return status;
}

static ExitStatus report(const Options *options, Text *out) {
    if (!options->result)
        log_error("name the result to report; `gpuvet history RUN` and `gpuvet history --incident NUMBER` "
                  "give the numbers");
    DaemonApi api;
    if (!options->result || !daemon_api_open(&api, options))
        return EXIT_USAGE;
    ExitStatus status = EXIT_OK;
    char *route = xasprintf("/api/v1/results/%" PRId64, options->result);
    json_t *subject = daemon_api_get(&api, route, "run", &status);
    if (subject)
        status = write_report(options, subject, out);
    json_decref(subject);
    free(route);
    daemon_api_close(&api);
    return status;
}

const Command report_command = {
    .name = "report",
    .summary = "Write a stored fault's bug report and reproducer",
    .details =
        "It writes report.md, and reproducer.c, a C program that needs no gpuvet; and prints their paths.\n"
        "Exit status: 0 if they were written; 1 if there is no such result, or it is no fault; 2 on wrong "
        "usage or if a "
        "file exists; 3 if the daemon did not answer or a file cannot be written.",
    .operand_count = 1,
    .flags =
        (const Flag[]){
            {FLAG_RESULT, "The result, as `gpuvet history` and the dashboard number it."},
            {FLAG_OUTPUT, "The folder to write to, which is made if need be. Default: gpuvet-report-NUMBER."},
            {FLAG_ANONYMOUS,
             "Leave out the host's name, and the card's UUID, serial number, slot, board and VBIOS."},
            {FLAG_FORCE, "Replace the files of an earlier report."},
            DAEMON_API_READING_FLAGS,
            {0},
        },
    .execute = report,
};
