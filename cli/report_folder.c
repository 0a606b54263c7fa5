#include "cli/report_folder.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/report.h"

bool report_folder_make(const char *folder, Problem *problem) {
    char *path = xasprintf("%s/", folder);
    int error = *folder ? 0 : ENOENT;
    for (char *slash = path; !error && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        error = mkdir(path, 0777) < 0 && errno != EEXIST ? errno : 0;
        *slash = '/';
    }
    if (!error && access(path, W_OK | X_OK) < 0)
        error = errno;
    free(path);
    return !error || problem_set(problem, "cannot write to the folder '%s': %s", folder, strerror(error));
}

bool report_folder_write_file(const char *folder, const char *name, const char *text, Problem *problem) {
    char *path = xasprintf("%s/%s", folder, name), *draft = xasprintf("%s.%d", path, (int)getpid());
    FILE *file = fopen(draft, "wxe");
    bool written = file && fputs(text, file) >= 0;
    written = file && fclose(file) == 0 && written && rename(draft, path) == 0;
    if (!written)
        problem_set(problem, "cannot write '%s': %s", path, strerror(errno));
    if (!written && file)
        unlink(draft);
    free(path);
    free(draft);
    return written;
}

/* `*name` is set if the file was written. A case that the format cannot hold is no failure. */
static bool write_check_file(const char *folder, const json_t *subject, char **name, Problem *problem) {
    char *text = report_check_file(subject, problem);
    *name = text ? report_check_file_name(subject) : NULL;
    bool written = !text || report_folder_write_file(folder, *name, text, problem);
    free(text);
    return written;
}

bool report_folder_write(const char *folder, const json_t *subject, bool anonymous, char **check_file,
                         Problem *problem) {
    *check_file = NULL;
    bool has_case = json_object_get(json_object_get(subject, "evidence"), "case") != NULL;
    char *report = report_markdown(subject, anonymous), *reproducer = NULL;
    bool written =
        report_folder_make(folder, problem) && report_folder_write_file(folder, "report.md", report, problem);
    if (written && has_case) {
        reproducer = report_reproducer(subject, problem);
        written = reproducer && report_folder_write_file(folder, "reproducer.c", reproducer, problem) &&
                  write_check_file(folder, subject, check_file, problem);
    } else if (written) {
        /* A reproducer left by an earlier fault would be mistaken for this fault's. */
        char *stale = xasprintf("%s/reproducer.c", folder);
        unlink(stale);
        free(stale);
    }
    free(report);
    free(reproducer);
    return written;
}
