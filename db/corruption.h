/* Finds a corrupt database, and moves it out of the way. */
#pragma once

#include "db/sql.h"

/* Writes a marker file beside the database, so that the next corruption_check reads all of it. Thread-safe.
 */
void corruption_note(const char *path, const char *damage);
/* Checks the whole file if it is small or has a marker file. On false, `sql` holds the cause. */
bool corruption_check(Sql *sql, const char *path);
/* True if the file is empty or missing and its write-ahead log is not. SQLite would delete that log on
 * opening. */
bool corruption_left_only_log(const char *path);
/* Renames the closed file and its log, and gives the new path, which the caller frees; or NULL. */
char *corruption_set_aside(const char *path, Problem *problem);
