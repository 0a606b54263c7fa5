/* Summaries of each device's runs and checks by UTC day, which outlive the runs. */
#pragma once

#include "db/records.h"
#include "db/sql.h"

enum { SECONDS_PER_DAY = 24 * 60 * 60 };
/* A higher limit counts as this: an entry has about twice the figures of a run. It is a year of one device.
 */
enum { DAYS_MAX_LIMIT = 366 };

/* The midnight before. */
int64_t days_start(int64_t time);
/* These two work within the caller's transaction. This adds the stored run to the day on which it finished,
 * and gives both their cells. */
void days_add_run(Sql *sql, const Run *run);
/* The check's row in `checks`, or 0. */
int64_t days_find_check(Sql *sql, const char *check);
/* {"days": [...]} that begin before `filter->before`, newest first: of `check`, or of whole runs if that is
 * NULL or empty. The last day is given whole, even past the limit, so that the next page can begin before it.
 */
bool days_list(Sql *sql, const RunFilter *filter, const char *check, json_t **list);
