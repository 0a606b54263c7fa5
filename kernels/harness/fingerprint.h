/* A known defect that no model explains is recognised by the hash of its output, which needs fixed inputs.
 * This finds that hash for a case whose inputs come from the seed. */
#pragma once

#include "kernels/harness/run_plan.h"

/* Call it after the variant's case has run. If the answer was wrong and no model explains it, this runs the
 * variant on fixed inputs. Their hash becomes the result's `output_hash` on two conditions: they fail in
 * every field that the seeded inputs failed in, and the seeded inputs fail the same way again. So a transient
 * error of the card never matches a known defect. */
void fingerprint_fault(const Session *session, const PlannedVariant *planned, Result *result);
