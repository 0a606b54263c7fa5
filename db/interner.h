/* Stores each distinct text once. Triggers count the rows that use one, and drop it with the last. */
#pragma once

#include "db/sql.h"

typedef struct {
    Statement find, insert;
} Interner;

/* Within the caller's transaction. */
Interner interner_open(Sql *sql);
void interner_close(Interner *interner);
/* The text's id in `texts`; NULL gives 0. The caller must store a row that uses it, or it is never deleted.
 */
int64_t interner_id(Interner *interner, const char *text);
/* The same for a text that will soon be deleted. Its id is negative, which puts it on other pages than the
 * lasting texts, so deleting it leaves no half-empty pages among them. */
int64_t interner_short_lived_id(Interner *interner, const char *text);
