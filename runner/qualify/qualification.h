/* A qualification: steps that all cards take together, with their counters and the kernel's log
 * watched throughout, and a verdict on each card. It starts nothing itself: the command or the daemon asks it
 * for each card's next run, and a QualifyMonitor brings the readings. Pure functions. */
#pragma once

#include "common/model/run.h"
#include "common/util/clock.h"
#include "runner/qualify/model.h"
#include "runner/signs/sign.h"

#define QUALIFY_DEFAULT_DURATION_NS (600 * NS_PER_SECOND)

#define QUALIFY_STOPPED "it was stopped"
#define QUALIFY_STUCK_WORKER "a worker is stuck in its driver"

/* All of it is copied. */
typedef struct {
    int64_t duration_ns; /* 0 for the default */
    uint64_t seed;
    const json_t *catalogue;
    const TextList *globs; /* empty for all checks; with any, the qualification is partial */

    /* The rest is optional. */
    int64_t id;
    const TextList *quick_checks; /* in place of all of quick's, unless there are globs */
    const json_t *against;        /* from qualify_reference_read */
    const char *note;
    bool is_of_all_cards;  /* no selector has narrowed it, so the cards are counted */
    int64_t expected_gpus; /* then there must be so many, and as many as in `against` */
} QualifyRequest;

typedef struct {
    const char *step; /* its name, which is static */
    Profile profile;
    uint64_t seed;
    int64_t duration_ns;
    bool repeats, takes_all_memory, is_whole;
    TextList checks; /* the caller clears it */
    UnitSet units;
} QualifyRun;

/* NULL if a glob matches none of its checks. */
Qualification *qualification_open(const QualifyRequest *request, Moment now, Problem *problem);
/* Takes NULL. */
void qualification_close(Qualification *qualification);
/* Add the cards before anything else. False, for a card that `against` has no model of. */
bool qualification_add_card(Qualification *qualification, const Device *device, const QualifyHistory *history,
                            Problem *problem);
/* For a card that cannot be tested, or not any further. It is added if need be, and never passes. */
void qualification_drop_card(Qualification *qualification, const Device *device, Action action,
                             const char *reason);
/* The cards in the order of their addresses; NULL past the last. */
const Device *qualification_card(const Qualification *qualification, size_t index);
bool qualification_has_card(const Qualification *qualification, const char *id);

/* True if that card is to start this run now. Its end must come to qualification_take_run. */
bool qualification_next_run(Qualification *qualification, const char *id, QualifyRun *run);
void qualification_take_run(Qualification *qualification, const Run *run, Moment now);
/* Starts no more runs. It is over once those under way have ended. */
void qualification_stop(Qualification *qualification, const char *reason);
/* NULL unless it was stopped. */
const char *qualification_stop_reason(const Qualification *qualification);
/* Begins the next step, or ends it all, once every card has finished this one. Call it after each event. */
void qualification_advance(Qualification *qualification, Moment now);
bool qualification_is_over(const Qualification *qualification);
/* Once it is over. */
bool qualification_has_passed(const Qualification *qualification, const char *id);

/* For the monitor. */
int64_t qualification_duration_ns(const Qualification *qualification);
/* It waits for the reading before the first step, or after the last. */
bool qualification_awaits_reading(const Qualification *qualification);
void qualification_take_reading(Qualification *qualification, const char *id, const SensorReadings *sensors,
                                Moment now);
/* Once the awaited reading is complete. */
void qualification_end_reading(Qualification *qualification);
/* `is_earlier` if the line was in the log before the qualification began. */
void qualification_take_line(Qualification *qualification, const char *id, const Sign *sign, bool is_earlier);
/* For what could not be covered on any card, such as a log that cannot be read. */
void qualification_note_gap(Qualification *qualification, const char *words);

/* web/openapi.json describes both, as Qualification. The summary lacks each card's details. */
json_t *qualification_to_summary(const Qualification *qualification, Moment now);
json_t *qualification_to_record(const Qualification *qualification, Moment now);
