#include "db/json_writer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/util/clock.h"

void json_writer_add(Text *out, json_t *value) {
    char *line = json_to_line(value);
    text_add(out, line ? line : "null");
    free(line);
    json_decref(value);
}

void json_writer_add_string(Text *out, const char *string) {
    size_t plain = 0;
    while (string && string[plain] >= ' ' && string[plain] <= '~' && string[plain] != '"' &&
           string[plain] != '\\')
        plain++;
    if (!string || string[plain]) {
        json_writer_add(out, json_text(string));
        return;
    }
    text_add(out, "\"");
    text_append(out, string, plain);
    text_add(out, "\"");
}

void json_writer_add_integer(Text *out, int64_t number) {
    char digits[24], *first = digits + sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--first = '-';
    text_append(out, first, (size_t)(digits + sizeof digits - first));
}

void json_writer_add_real(Text *out, double number) {
    char digits[32];
    if (!isfinite(number))
        text_add(out, "null");
    else if (fabs(number) < 0x1p53 && number == (double)(int64_t)number)
        json_writer_add_integer(out, (int64_t)number);
    else
        text_append(out, digits, (size_t)snprintf(digits, sizeof digits, "%.9g", number));
}

void json_writer_add_time(Text *out, int64_t seconds) {
    json_writer_add_string(out, clock_format(seconds).text);
}
