#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/remote.h"
#include "common/log.h"
#include "common/result.h"

typedef struct {
    const char *name, *type;
    char *path, *bytes; /* `bytes` is NULL if the result has no such file */
    size_t size;
} File;

enum { REPORT, REPRODUCER, FILE_COUNT };

/* The daemon renders them, since the case is in the form of its own release. */
static ExitStatus fetch(const Remote *remote, File *file) {
    FILE *memory = open_memstream(&file->bytes, &file->size);
    if (!memory)
        abort(); /* out of memory, as in xmalloc */
    char *route = xasprintf("/api/v1/results/%" PRId64 "/%s%s", remote->options->result, file->name,
                            remote->options->anonymous ? "?anonymous=1" : "");
    ExitStatus status = remote_download(remote, route, file->type, memory);
    fclose(memory);
    free(route);
    return status;
}

static bool make_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777); /* the last one tells what is wrong */
        *slash = '/';
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

static bool write_file(const File *file) {
    FILE *stream = fopen(file->path, "wxe");
    bool written = stream && fwrite(file->bytes, 1, file->size, stream) == file->size;
    written &= stream && fclose(stream) == 0;
    if (written)
        return true;
    log_error("cannot write %s: %s; choose another --output", file->path, strerror(errno));
    if (stream)
        unlink(file->path);
    return false;
}

/* An earlier reproducer goes even if there is no new one, or it would be taken for this report's. */
static ExitStatus write_files(const File *files, char *folder, bool force, Text *out) {
    for (const File *file = files; file < files + FILE_COUNT; file++)
        if (force) {
            unlink(file->path);
        } else if (lstat(file->path, &(struct stat){0}) == 0) {
            log_error("%s exists; choose another --output, or replace it with --force", file->path);
            return EXIT_USAGE;
        }
    if (!make_folders(folder)) {
        log_error("cannot make the folder %s: %s; choose another --output", folder, strerror(errno));
        return EXIT_NO_ANSWER;
    }
    for (const File *file = files; file < files + FILE_COUNT; file++) {
        if (!file->bytes)
            continue;
        if (!write_file(file))
            return EXIT_NO_ANSWER;
        text_printf(out, "%s\n", file->path);
    }
    return EXIT_OK;
}

static void explain_reproducer(const json_t *subject) {
    int64_t lender = json_get_integer(json_object_get(subject, "case_from"), "result", 0);
    if (!json_is_true(json_object_get(subject, "reproducer")))
        log_warning("there is no reproducer, since no case of this fault is stored; `%s` may make one",
                    json_get_text_or_empty(subject, "replay"));
    else if (lender)
        log_info("the reproducer has the case of result %" PRId64 ", where the same fault showed", lender);
}

static ExitStatus write_report(const Remote *remote, const json_t *subject, Text *out) {
    const Options *options = remote->options;
    Outcome outcome;
    if (!outcome_parse(json_get_text(subject, "outcome"), &outcome) || !outcome_is_fault(outcome)) {
        log_error("result %" PRId64
                  " is no fault: its outcome is %s; `gpuvet history RUN` lists a run's faults",
                  options->result, json_get_text_or_empty(subject, "outcome"));
        return EXIT_FAULT;
    }
    char *folder =
        options->output ? xstrdup(options->output) : xasprintf("gpuvet-report-%" PRId64, options->result);
    File files[FILE_COUNT] = {[REPORT] = {.name = "report.md", .type = "text/markdown"},
                              [REPRODUCER] = {.name = "reproducer.c", .type = "text/x-c"}};
    for (File *file = files; file < files + FILE_COUNT; file++)
        file->path = xasprintf("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", file->name);
    ExitStatus status = fetch(remote, &files[REPORT]);
    if (status == EXIT_OK && json_is_true(json_object_get(subject, "reproducer")))
        status = fetch(remote, &files[REPRODUCER]);
    if (status == EXIT_OK)
        status = write_files(files, folder, options->force, out);
    if (status == EXIT_OK)
        explain_reproducer(subject);
    for (File *file = files; file < files + FILE_COUNT; file++) {
        free(file->path);
        free(file->bytes);
    }
    free(folder);
    return status;
}

static ExitStatus report(const Options *options, Text *out) {
    if (!options->result)
        log_error("name the result to report; `gpuvet history RUN` and `gpuvet history --incident NUMBER` "
                  "give the numbers");
    Remote remote;
    if (!options->result || !remote_open(&remote, options))
        return EXIT_USAGE;
    ExitStatus status = EXIT_OK;
    char *route = xasprintf("/api/v1/results/%" PRId64, options->result);
    json_t *subject = remote_get(&remote, route, "run", &status);
    if (subject)
        status = write_report(&remote, subject, out);
    json_decref(subject);
    free(route);
    remote_close(&remote);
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
    .operand = FLAG_RESULT,
    .flags =
        (const FlagUse[]){
            {FLAG_RESULT, "The result, as `gpuvet history` and the dashboard number it."},
            {FLAG_OUTPUT, "The folder to write to, which is made if need be. Default: gpuvet-report-NUMBER."},
            {FLAG_ANONYMOUS, "Leave out the host's name and the card's UUID."},
            {FLAG_FORCE, "Replace the files of an earlier report."},
            REMOTE_READING_FLAGS,
            {FLAG_NONE, NULL},
        },
    .execute = report,
};
