/* The user's own checks, as they were when they were read. They are a JSON object that has, under each
 * check's name, {"path", "description", "text"}, or {"path", "problem"} for a wrong file. */
#pragma once

#include "common/model/result.h"
#include "common/util/json.h"
#include "common/util/problem.h"

/* Adds each *.cl file. Only a folder that cannot be read, or holds too much, is a failure. */
bool check_files_add_folder(json_t *files, const char *folder, bool may_be_absent, Problem *problem);
/* Adds the files, each in place of one with its name, and adds their checks' names to `names`. */
bool check_files_add(json_t *files, const TextList *paths, TextList *names, Problem *problem);
/* Returns a new list of checks: the built-in ones of `catalogue`, and then the files'. */
json_t *check_files_list(const json_t *files, const json_t *catalogue);
/* Logs an error for each wrong file, and returns how many there are. */
size_t check_files_log_problems(const json_t *files, Problem *first);
/* Gives the result of one of these checks its `evidence.file_hash`. */
void check_files_note_hash(const json_t *files, Result *result);
