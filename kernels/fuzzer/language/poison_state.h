/* Two kernels that poison registers, private memory and local memory. A miscompiled kernel may read these
 * before it writes them. In a new process it would find zeros, which are often the right answer. */
#pragma once

#include "common/case/case.h"
#include "common/model/device.h"
#include "common/util/text.h"

typedef struct {
    unsigned items; /* 0 for no poisoning */
    unsigned tile_vectors;
} StatePoison;

StatePoison poison_state_for(const Device *device);
/* These do nothing for no poisoning. `suffix` ends the kernels' names. */
void poison_state_render(Text *out, StatePoison poison, const char *suffix);
void poison_state_add_launch(Case *test, StatePoison poison, const char *suffix);
