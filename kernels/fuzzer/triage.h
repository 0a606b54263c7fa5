/* Turns a fault of a generated kernel into a finding, or into the reason why it is none. */
#pragma once

#include "kernels/fuzzer/triage_report.h"

/* Finds out whether the fault repeats, reduces it if so, and reports it. Takes ownership of the result. */
void triage_fault(FuzzJob *job, FailingProgram origin, Result fault);
