/* Values, as statements of a reproducer. */
#pragma once

#include "common/case/case.h"

/* Statements that make `array` a new array for `buffer`, whose variable is `name`. Of plain bytes they set
 * only the elements that are kept. */
void c_add_array(Text *out, const char *array, const char *name, const Buffer *buffer, const Data *data,
                 Stretch kept);
/* "1, 2, 3": elements of the unsigned type of that size. A long list goes on in further lines. */
void c_add_values(Text *out, size_t size, const void *bytes, size_t count);
/* A constant: small ones in decimal. */
void c_add_number(Text *out, uint64_t number);
