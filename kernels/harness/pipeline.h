/* Builds programs and makes cases on other threads, ahead of the thread that runs them. Whatever no other
 * thread has started is done by the one that asks for it, so a pipeline with no threads works too. */
#pragma once

#include "kernels/harness/run_plan.h"

typedef struct Pipeline Pipeline;

Pipeline *pipeline_open(RunPlan *run_plan, const Session *session);
/* Waits for work in progress. */
void pipeline_close(Pipeline *pipeline);
/* Returns once the variant's source is built, or has failed to build. Call it for the variants in order. */
void pipeline_await_build(Pipeline *pipeline, PlannedVariant *planned);
/* Returns once the variant's case is made. */
void pipeline_await_case(Pipeline *pipeline, PlannedVariant *planned, const CaseContext *hooks);
