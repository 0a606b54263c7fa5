/* More cuts (see reductions.h), which trace bytes backwards from the comparisons to find what they
 * depend on. */
#pragma once

#include "common/case/case.h"

/* Drops the steps and buffers, and zeroes the input bytes, that cannot reach a compared element. If there is
 * nothing to compare but partial tallies, it keeps what leads to the last step. It leaves a case that uses
 * events as it is. */
bool dataflow_cut_steps(Case *test);
/* Ends each plain buffer that no kernel is given where its last transfer or comparison does. */
bool dataflow_cut_buffers(Case *test);
