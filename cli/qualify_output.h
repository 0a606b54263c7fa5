/* What `gpuvet qualify` shows and writes. A summary or a record is as runner/qualify gives it. */
#pragma once

#include "cli/command.h"
#include "common/util/json.h"

/* Names each step on standard error as it begins, and keeps a bar there. `steps_told` starts at 0. */
void qualify_output_progress(const json_t *summary, size_t *steps_told);
/* Writes the record's two files, and adds a line for each card, or with --json the record. */
ExitStatus qualify_output_finish(const Options *options, json_t *record, Text *out);
