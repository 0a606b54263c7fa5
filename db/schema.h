/* The database's format, and the steps that bring a file of any earlier release up to it. */
#pragma once

#include "db/sql.h"

/* Step 0 creates `first_format` in an empty file, and each later step makes the next format. */
typedef struct {
    size_t first_format;
    const char *const *steps;
    size_t count;
} Migrations;

extern const Migrations schema_migrations;

/* Opens or creates the file for writing and runs the steps that it lacks, all or none. A file that is too
 * old, too new, corrupt or not gpuvet's is left untouched. Close `sql` even if this fails. */
bool schema_open(Sql *sql, const char *path, const Migrations *migrations, Problem *problem);
/* False for a file that cannot be read, is not gpuvet's, or has a format above `newest`. */
bool schema_read_format(Sql *sql, const char *path, size_t newest, size_t *format, Problem *problem);
/* What the user can do about the connection's failure. */
const char *schema_remedy(const Sql *sql);
