/* A folder with a fault's bug report and reproducer. */
#pragma once

#include "common/util/json.h"
#include "common/util/problem.h"

/* Makes it and its parents, and checks that files can be written there. */
bool report_folder_make(const char *folder, Problem *problem);
/* Makes the folder, and writes report.md and, if the subject has a case, reproducer.c. A file is replaced
 * whole or not at all. If a check file can hold the case, that is written too, and `*check_file` gets its
 * name, which the caller frees. */
bool report_folder_write(const char *folder, const json_t *subject, bool anonymous, char **check_file,
                         Problem *problem);
/* One file of a folder that exists. */
bool report_folder_write_file(const char *folder, const char *name, const char *text, Problem *problem);
