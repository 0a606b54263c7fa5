/* Runs the reducer's candidates on the device. */
#pragma once

#include "kernels/fuzzing/inquiry.h"

/* Replaces the inquiry's program and fault by the smallest that fail in a new process. False if the program
 * stays as it was, or is still long when time runs out. */
bool shrink_fault(Inquiry *inquiry);
