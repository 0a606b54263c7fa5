/* Appends values as JSON text. Answers with thousands of rows use these, since building and dumping jansson's
 * trees costs several times as much as reading the rows. */
#pragma once

#include "common/util/json.h"

/* Cleaned, as json_text does. NULL gives null. */
void json_writer_add_string(Text *out, const char *string);
void json_writer_add_integer(Text *out, int64_t number);
/* To nine digits, or in full if it is whole. What is not finite gives null. */
void json_writer_add_real(Text *out, double number);
/* As a string. */
void json_writer_add_time(Text *out, int64_t seconds);
/* As json_to_line does. Takes ownership of the value. */
void json_writer_add(Text *out, json_t *value);
