/* Inspects OpenCL C source and removes parts of it. The caller frees every string. */
#pragma once

#include "common/util/text.h"

/* Without the functions and macros that none of the kernels needs. */
char *prune_unused(const char *source, const TextList *kernels);
/* With only one entry, counted from 0, of a macro that has one on each line. Returns NULL if there is no such

 * * entry. */
char *prune_list(const char *source, const char *macro, size_t entry);
/* Returns false only if the kernel's head shows that it cannot write through that parameter. */
bool prune_may_write(const char *source, const char *kernel, size_t parameter);
/* Whether the text, comments apart, holds any of the words, even within a name. NULL ends the list. */
bool prune_mentions(const char *source, const char *const *words);
