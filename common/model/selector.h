/* Which devices to test: a comma-separated list of "gpu", "cpu", "all", ids and name patterns. */
#pragma once

#include "common/model/device.h"
#include "common/util/problem.h"

bool selector_validate(const char *selector, Problem *problem);
/* A term matches a type, or, as a glob in any letter case, an id, a UUID, a PCI address or any part of
 * a name. A term after "!" excludes; exclusions alone start from "gpu". */
bool selector_matches(const char *selector, const Device *device);
