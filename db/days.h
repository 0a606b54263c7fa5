/* Summaries of each device's runs and checks by UTC day, which outlive the runs. */
#pragma once

#include "db/records.h"
#include "db/sql.h"

enum { SECONDS_PER_DAY = 24 * 60 * 60 };
/* The most entries in one answer: a year of one device. An entry is about twice the size of a run's. */
enum { DAYS_MAX_LIMIT = 366 };

/* The UTC midnight at or before `time`. */
int64_t days_start(int64_t time);
/* These two work within the caller's transaction. This adds a stored run to the day on which it finished, and
 * updates the outcome rows of both. */
void days_add_run(Sql *sql, const Run *run);
/* The check's id in `checks`, or 0. */
int64_t days_find_check(Sql *sql, const char *check);
/* {"days": [...]} that begin before `filter->before`, newest first: of `check`, or of whole runs if that is
 * NULL or empty. All entries of the last day are included, even past the limit, so that paging by day loses
 * none. */
bool days_list(Sql *sql, const RunFilter *filter, const char *check, json_t **list);
