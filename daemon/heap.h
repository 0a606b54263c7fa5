/* Keeps the idle daemon small. */
#pragma once

#include "daemon/rig.h"

/* Call it once, at the start. */
void heap_prepare(void);
/* Gives free pages back to the system. Once `runs` has counted a round's worth, it first moves together what
 * the devices keep of them, and zeroes the count. */
void heap_shrink(Rig *rig, size_t *runs);
