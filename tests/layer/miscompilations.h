/* Faults of a compiler, planted by changing a program's text. */
#pragma once

typedef struct {
    const char *name; /* several rows may share one; NULL ends the table */
    const char *find; /* replaced everywhere; if NULL, `text` goes before the program */
    const char *text;
} Miscompilation;

extern const Miscompilation miscompilations[];
