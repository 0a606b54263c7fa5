/* Where the wrong values of a case's first failing comparison lie, counted in a coarse grid. */
#pragma once

#include "common/case/case.h"
#include "common/util/json.h"

enum { MAP_MAX_COLUMNS = 32, MAP_MAX_ROWS = 16 };

typedef enum { MAP_LAUNCH, MAP_BUFFER, MAP_FIELDS, MAP_MEMORY } ErrorMapKind;

/* Zeroed, it is empty. */
typedef struct {
    const Comparison *comparison;
    ErrorMapKind kind;
    uint64_t extent[3];
    uint64_t columns, rows, columns_span, rows_span; /* a cell's span is in places */
    uint32_t counts[MAP_MAX_COLUMNS * MAP_MAX_ROWS];
} ErrorMap;

/* `place` is an element's index, or what a tally recorded. Later comparisons are ignored. */
void error_map_add(ErrorMap *map, const Case *test, const Comparison *comparison, uint64_t place);
json_t *error_map_to_json(const ErrorMap *map);
