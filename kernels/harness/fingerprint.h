/* A known defect that no model explains is recognised by the hash of its output, which needs fixed inputs.
 * This finds that hash for a case whose inputs come from the seed. */
#pragma once

#include "kernels/harness/run_plan.h"

/* Call it when the job's case has been run and judged. If the answer was wrong and unexplained, the variant
 * is run on fixed inputs. Their hash becomes the result's `output_hash` only if they go wrong in every field
 * that the seeded ones did, and if those go wrong in just the same way again: so a fleeting error of the card
 * is never taken for the driver's. */
void fingerprint_fault(const Session *session, const PlannedVariant *planned, Result *result);
