/* Values as JSON text. Answers with thousands of rows are written with these, since building and dumping
 * jansson's trees costs several times as much as reading the rows. */
#pragma once

#include "common/util/json.h"

/* Cleaned, as json_text does. NULL gives null. */
void spell_string(Text *out, const char *string);
void spell_integer(Text *out, int64_t number);
/* To nine digits, or in full if it is whole. What is not finite gives null. */
void spell_real(Text *out, double number);
/* As a string. */
void spell_time(Text *out, int64_t seconds);
/* As json_to_line does. Takes the value. */
void spell_json(Text *out, json_t *value);
