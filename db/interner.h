/* Stores each distinct text once. Triggers count the rows that use one, and drop it with the last. */
#pragma once

#include "db/sql.h"

typedef struct {
    Statement find, insert;
} Interner;

/* Within the caller's transaction. */
Interner interner_open(Sql *sql);
void interner_close(Interner *interner);
/* The text's row in `texts`, which the caller must put to use. NULL gives 0. */
int64_t interner_id(Interner *interner, const char *text);
/* The same for a text that will soon go. Its id is negative, which gives it pages apart from the others, or
 * it would leave theirs half empty. */
int64_t interner_fleeting_id(Interner *interner, const char *text);
