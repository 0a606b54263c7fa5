/* The interpreter's memory and expressions. One group runs at a time, and one of its items is current. */
#pragma once

#include "kernels/fuzzer/language/program.h"

typedef struct {
    uint64_t lanes[MAX_LANES];
} Value;

typedef struct AccessHistory AccessHistory;

typedef struct {
    const Program *program;
    const char *invalid_reason; /* the first reason why the program is invalid */
    uint64_t work;
    unsigned group, item, group_items;
    uint32_t local_epoch, global_epoch; /* each grows at a barrier with that fence */

    size_t offsets[MAX_VARIABLES]; /* in an item's private cells */
    size_t member_offsets[MAX_MEMBERS], record_size, private_size;
    uint64_t *private_cells;
    uint64_t *shared_cells[MAX_VARIABLES];
    unsigned reaches[MAX_VARIABLES];         /* one more than the greatest index that was used */
    AccessHistory *histories[MAX_VARIABLES]; /* of each element of a local array or an output */
} Machine;

void machine_open(Machine *machine, const Program *program);
void machine_close(Machine *machine);
void machine_begin_group(Machine *machine, unsigned group);
void machine_reject(Machine *machine, const char *invalid_reason);

/* All of the current item's cells for a private variable. */
uint64_t *machine_private(Machine *machine, unsigned variable);
/* Both fill only as many lanes as the node's type has. */
void machine_evaluate(Machine *machine, Node *node, Value *value);
uint64_t machine_scalar(Machine *machine, Node *node);
uint64_t machine_apply(Machine *machine, Operation operation, Type type, uint64_t a, uint64_t b);

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC, ACCESS_KIND_COUNT } Access;
/* Returns the cells of a place, or of one lane of it. If the access is invalid, it rejects the program and
 * returns other cells that are safe to use. */
uint64_t *machine_locate(Machine *machine, Node *place, Access access);
