/* Which devices to test: a comma-separated list of "gpu", "cpu", "all", ids and name patterns. */
#pragma once

#include "common/model/device.h"
#include "common/util/problem.h"

bool selector_validate(const char *selector, Problem *problem);
/* A term matches a type, or, as a glob in any letter case, an id, a UUID, a PCI address, a serial number or
 * any part of a name. A term after "!" excludes; exclusions alone start from "gpu". */
bool selector_matches(const char *selector, const Device *device);
/* True, with the problem naming it, if some term matches none of the devices. "all" and the types cannot be
 * misspelt, so they count only where an absent kind would go unnoticed: as "gpu" does in "gpu,cpu" on a
 * machine with only a CPU. The caller must still deal with a selector that selects nothing. */
bool selector_find_unmatched(const char *selector, const Device *devices, size_t count, Problem *problem);
