/* Program text. A unit is one variant's source; many units can be joined into one program, because a build
 * costs far more than a kernel in it. The caller frees every string. */
#pragma once

#include "common/util/embedded.h"
#include "common/util/text.h"

/* The .cl files, named by their paths under kernels/checks/, or under kernels/ for the harness's own. Their
 * text, comments included, is part of each case's `inputs` hash. */
extern const EmbeddedFile kernel_files[];

/* A unit that starts so is a user's file. It gets no prelude, and shares no program. */
#define SOURCE_AS_WRITTEN "#line "
bool source_is_as_written(const char *unit);

const char *source_file_text(const char *name);
/* The preamble, then the file, with their #include "…" lines expanded, each file once. */
char *source_expand(const char *preamble, const char *file);
char *source_expand_text(const char *text);
/* One unit as a whole program. */
char *source_alone(const char *unit);
/* Several units as one program. What unit N defines at file scope is renamed by source_shared_name. */
char *source_shared(const char *const *units, size_t count);
char *source_shared_name(const char *name, size_t unit);
/* Adds the names of the unit's kernels. */
void source_kernels(const char *unit, TextList *kernels);
