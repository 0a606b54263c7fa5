#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/report_folder.h"
#include "cli/report_plan.h"
#include "common/util/log.h"
#include "report/report.h"

static bool is_free(const char *folder, const char *name) {
    char *path = xasprintf("%s/%s", folder, name);
    bool exists = lstat(path, &(struct stat){0}) == 0;
    if (exists)
        log_error("%s exists; choose another --output, or replace it with --force", path);
    free(path);
    return !exists;
}

static void explain_reproducer(const json_t *subject) {
    int64_t lender = json_get_integer(json_object_get(subject, "case_from"), "result", 0);
    if (!json_is_true(json_object_get(subject, "reproducer")))
        log_warning("there is no reproducer, since no case of this fault is stored; `%s` may make one",
                    json_get_text_or_empty(subject, "replay"));
    else if (lender)
        log_info("the reproducer has the case of result %" PRId64 ", where the same fault showed", lender);
}

static bool write_report(const PlannedReport *report, bool anonymous, Text *out) {
    Problem problem;
    char *check_file = NULL;
    bool written =
        report->result
            ? report_folder_write(report->folder, report->result, anonymous, &check_file, &problem)
            : report_folder_make(report->folder, &problem) &&
                  report_folder_write_file(report->folder, "report.md", report->card_report, &problem);
    if (!written) {
        log_error("%s", problem.text);
        free(check_file);
        return false;
    }
    text_printf(out, "%s/report.md\n", report->folder);
    if (json_get_flag(report->result, "reproducer"))
        text_printf(out, "%s/reproducer.c\n", report->folder);
    if (check_file)
        text_printf(out, "%s/%s\n", report->folder, check_file);
    free(check_file);
    if (report->result)
        explain_reproducer(report->result);
    return true;
}

static bool has_room(const PlannedReport *report) {
    char *check_file = report->result ? report_check_file_name(report->result) : NULL;
    bool has_it = is_free(report->folder, "report.md") && is_free(report->folder, "reproducer.c") &&
                  (!check_file || is_free(report->folder, check_file));
    free(check_file);
    return has_it;
}

static ExitStatus write_reports(const ReportPlan *plan, const Options *options, Text *out) {
    for (size_t i = 0; !options->force && i < plan->count; i++)
        if (!has_room(&plan->reports[i]))
            return EXIT_USAGE;
    for (size_t i = 0; i < plan->count; i++)
        if (!write_report(&plan->reports[i], options->anonymous, out))
            return EXIT_NO_ANSWER;
    return EXIT_OK;
}

/* Without a slash at its end. */
static char *choose_folder(const Options *options) {
    char *folder = options->output     ? xstrdup(options->output)
                   : options->result   ? xasprintf("gpuvet-report-%" PRId64, options->result)
                   : options->incident ? xasprintf("gpuvet-report-incident-%" PRId64, options->incident)
                                       : xstrdup("gpuvet-report-devices");
    for (size_t length = strlen(folder); length > 1 && folder[length - 1] == '/';)
        folder[--length] = '\0';
    return folder;
}

static ExitStatus report(const Options *options, Text *out) {
    int subjects = (options->result > 0) + (options->incident > 0) + (options->devices.bytes != NULL);
    if (!subjects)
        log_error("name the result to report, or give --incident or --devices; `gpuvet status` gives the "
                  "command for each fault");
    else if (subjects > 1)
        log_error("give only one of a result, --incident and --devices");
    DaemonApi api;
    if (subjects != 1 || !daemon_api_open(&api, options))
        return EXIT_USAGE;
    ReportPlan plan = {0};
    char *folder = choose_folder(options);
    ExitStatus status = options->result ? report_plan_add_result(&plan, &api, options->result, folder)
                        : options->incident
                            ? report_plan_add_incident(&plan, &api, options->incident, folder)
                            : report_plan_add_devices(&plan, &api, options->devices.bytes, folder);
    if (status == EXIT_OK)
        status = write_reports(&plan, options, out);
    report_plan_clear(&plan);
    free(folder);
    daemon_api_close(&api);
    return status;
}

const Command report_command = {
    .name = "report",
    .summary = "Write the report for a driver's vendor or a card's return",
    .details =
        "For each fault it writes report.md, and reproducer.c, a C program that needs no gpuvet. Where one "
        ".cl file can hold the case, it writes that too, for `gpuvet run` and --check-dir. For a card it "
        "adds a report.md with its identity, symptoms, counters and history. It prints the paths.\n"
        "Exit status: 0 if they were written; 1 if there is no such result or incident, or the result "
        "is no fault; 2 on wrong "
        "usage or if a file exists; 3 if the daemon did not answer or a file cannot be written.",
    .operand_count = 1,
    .flags =
        (const Flag[]){
            {FLAG_RESULT, "The result, as `gpuvet history` and the dashboard number it."},
            {FLAG_INCIDENT,
             "Report this incident instead: as a driver's bug if it is one, or else with its card."},
            {FLAG_DEVICES, "Report these cards instead, with their open incidents."},
            {FLAG_OUTPUT, "The folder to write to, which is made if need be. Default: gpuvet-report-NUMBER, "
                          "gpuvet-report-incident-NUMBER or gpuvet-report-devices."},
            {FLAG_ANONYMOUS,
             "Leave out the host's name, and the card's UUID, serial number, slot, board and VBIOS."},
            {FLAG_FORCE, "Replace the files of an earlier report."},
            DAEMON_API_READING_FLAGS,
            {0},
        },
    .execute = report,
};
