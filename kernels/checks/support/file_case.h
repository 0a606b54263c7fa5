/* Makes the case of one test of a check file. */
#pragma once

#include "common/case/check_file.h"
#include "kernels/harness/check.h"

void file_case_make(Case *test, CaseContext *context, const FileTest *given);
