/* gpuvet run --report: a folder for each fault of a batch. */
#pragma once

#include "cli/batch.h"

typedef struct {
    const char *folder;
    bool anonymous;
    const json_t *catalogue;
    sd_event *loop;
    RunRequest request; /* of the batch: a crash or an error is run again, for its repeat rate */
} BatchEvidence;

/* Says where the files are, on the standard error. False, after a complaint, if any could not be written. */
bool batch_evidence_write(const BatchEvidence *evidence, const Batch *batch);
