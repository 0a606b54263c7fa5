/* The OpenCL drivers that the loader would load, found as it finds them but without loading any. */
#pragma once

#include "common/util/text.h"

/* The folder, .icd file or library that the environment names, else /etc/OpenCL/vendors. */
const char *icd_vendors_path(void);
/* Adds each driver's library once. An .icd file that names none is added to `unreadable`. */
void icd_list(TextList *libraries, TextList *unreadable);
