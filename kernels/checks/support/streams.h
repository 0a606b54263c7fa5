/* Makes the cases in which every compute unit runs the same streams of operations. streams.cl has the frame
 * of their kernels. */
#pragma once

#include "kernels/checks/support/launch_length.h"

/* What a check says of its kernel. */
typedef struct {
    const char *kernel;
    Type word; /* TYPE_UINT or TYPE_ULONG */
    /* Its fields, field_count, items, results_per_step and operations_per_step, and optionally describe and
     * context. */
    Streams shape;
    unsigned streams_per_launch; /* and so the groups that each compute unit gets */
} StreamKernel;

/* Launches that write to one buffer of records. */
typedef struct {
    Case *test;
    const char *kernel;
    const Streams *streams;
    const Buffer *records, *steps_done;
    Comparison *comparison; /* NULL in a case that is only timed */
    uint64_t groups_per_launch, next_group;
} StreamLaunches;

/* Adds what streams.cl needs to the preamble. */
void streams_define(Variant *variant, const Plan *plan, Type word, size_t field_count);
/* The local size that keeps a compute unit busy. */
uint64_t streams_group_size(const CaseContext *context);

/* Makes room for `launch_count` launches, which must then all be added. */
StreamLaunches streams_open(Case *test, CaseContext *context, const StreamKernel *kernel, uint32_t steps,
                            unsigned launch_count);
/* `more` are the kernel's arguments after STREAM_PARAMETERS. */
Step *streams_launch(StreamLaunches *launches, const Argument *more, size_t more_count);

/* Fills in a case that searches for rare faults. It calls `make` with as many steps as the profile asks for
 * and the device can afford, after the heat of a hunt. */
void streams_search(Case *test, CaseContext *context, const StreamKernel *kernel, LaunchMaker *make);
