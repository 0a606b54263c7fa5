/* The statements of a reproducer that depend on a buffer's kind. */
#pragma once

#include "common/case/case.h"

/* `names` has the variable of each of the case's buffers. */
void c_add_creation(Text *out, const TextList *names, const Buffer *buffer);
void c_add_buffer_argument(Text *out, const TextList *names, const Buffer *buffer);
void c_add_transfer(Text *out, const TextList *names, const Step *step);
void c_add_fill(Text *out, const TextList *names, const Step *step);
