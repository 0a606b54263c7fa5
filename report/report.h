/* The files that describe a fault to a vendor. All functions but the last two read a subject: a result as
 * /api/v1/results/ID gives it, with its `evidence.case`. Any member may be missing. The caller frees the
 * text. */
#pragma once

#include "common/util/json.h"
#include "common/util/problem.h"

/* A standalone C program, which never names the host or the card's UUID. NULL, with the reason, if the
 * subject has no valid case. */
char *report_reproducer(const json_t *subject, Problem *problem);
/* The case as a check in one .cl file, which is as anonymous. NULL, with the reason, if the format cannot
 * hold it. */
char *report_check_file(const json_t *subject, Problem *problem);
/* For that file: the names of the check and the variant, so that the files of many faults can share a folder.
 */
char *report_check_file_name(const json_t *subject);
/* With `anonymous`, without the host's name, the card's UUID and identity, and the device's id. */
char *report_markdown(const json_t *subject, bool anonymous);
/* What a vendor asks for with a returned card. Its subject is what card_history_read gives, with "host",
 * "version" and "now"; the device may have the members that it has in the status. */
char *report_card(const json_t *subject, bool anonymous);
/* One HTML page that loads nothing, from the record of a qualification. */
char *report_qualification_page(const json_t *record);
