/* Reads a file of JSON in UTF-8 that a user has saved. */
#pragma once

#include "common/util/json.h"
#include "common/util/problem.h"

enum { JSON_FILE_MAX_MIB = 64 };

/* NULL after a problem, which does not name the file. `what_to_give` ends it if the file holds no JSON. */
json_t *json_file_read(const char *path, const char *what_to_give, Problem *problem);
