/* A fault's case, made again, and the forms in which it goes to the runner. */
#pragma once

#include "kernels/harness/agenda.h"

/* The other units of a shared program, and the place of the case's own among them. */
typedef struct {
    const char **texts;
    size_t count, own; /* a count of 0 stands for no shared program */
} Company;

/* The first wrong value, where the fault has one. */
typedef struct {
    bool known;
    size_t comparison, index;
} Focus;

typedef struct {
    Result fault; /* its name and verdict */
    Case *whole;  /* its source is a unit's text */
    Company company;
    Focus focus;
    Case *pilot; /* what `whole` may refer to */
} Exhibit;

/* `trail` is an entry of the runner's inquest, and the agenda is its worker's. False if the agenda has no
 * such job, or the case came out otherwise than before. Close it in any event, before the agenda. */
bool exhibit_open(Exhibit *exhibit, const Agenda *agenda, const json_t *trail);
void exhibit_close(Exhibit *exhibit);
Focus exhibit_focus(const Result *result);

/* Cuts that a fault nearly always survives, for where there is no time to try them. */
void exhibit_cut_blindly(Case *test, Focus focus);
/* Keeps a few values of each comparison: for a crash or an error, they hardly matter. */
void exhibit_cut_values(Case *test);

typedef enum {
    STANDING_UNTRIED,
    STANDING_UNREPEATED,
    STANDING_SHRUNK,
    STANDING_SUSPECTED, /* about to be tried: it counts as shrunk if the worker dies as before */
} Standing;

typedef struct {
    Standing standing;
    unsigned failed, total; /* runs of the case */
} Record;

/* Sends the runner a case. If it is shrunk it needs the company, and else that is its second chance. One that
 * is too large to store is cut down. */
void exhibit_send(const Exhibit *exhibit, const Case *original, const Company *company, Record record);
