/* Copies a database, which a daemon may be writing, as it was at one moment. */
#pragma once

#include "common/util/problem.h"

/* Only reads `source`. Never replaces a file, and `target` appears only once it is complete and checked. */
bool backup_write(const char *source, const char *target, Problem *problem);
