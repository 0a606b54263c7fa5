/* The contents of a buffer, as bytes or as a rule, so that a large one costs no host memory. */
#pragma once

#include "common/case/type.h"

typedef enum {
    DATA_NONE,  /* left as the device allocated it */
    DATA_BYTES, /* `bytes` */
    DATA_FILL,  /* every element has the bits `value` */
    DATA_RAMP,  /* element i is the number value + i, converted to the type */
} DataKind;

typedef struct {
    DataKind kind;
    void *bytes;
    uint64_t value;
} Data;

/* Every byte of an output, and of its guard zones, has this value before a launch. */
#define POISON UINT64_C(0xa5a5a5a5a5a5a5a5)

/* The elements from `first` on: the data's own bytes, or else `scratch`, filled with `count` of them. */
const void *data_view(const Data *data, Type type, size_t first, size_t count, void *scratch);
uint64_t data_element(const Data *data, Type type, size_t index);

/* Consecutive elements of a buffer. */
typedef struct {
    size_t first, count;
} Stretch;

/* A compact description of DATA_BYTES. The first `period` elements equal `base`, except in the stretches.
 * Later elements repeat that period. */
typedef struct {
    uint64_t base;
    Stretch *stretches; /* the caller frees them */
    size_t stretch_count, period;
} Outline;

/* Of `count` elements from `first` on. */
Outline data_outline(const Data *data, Type type, size_t first, size_t count);
/* Repeats the `period` elements from `first` on, until there are `count`. */
void data_repeat(const Data *data, Type type, size_t first, size_t period, size_t count);
