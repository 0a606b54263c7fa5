/* What the files of a qualification share. */
#pragma once

#include "common/model/speed_comparison.h"
#include "common/util/clock.h"
#include "runner/qualify/model.h"
#include "runner/signs/counters.h"

/* The first and the last two make no runs. */
typedef enum {
    STEP_BEFORE,
    STEP_QUICK,
    STEP_SYMPTOMS,
    STEP_MEMORY,
    STEP_ALONE,
    STEP_LINKS,
    STEP_HUNT,
    STEP_SOAK,
    STEP_AFTER,
    STEP_OVER,
    STEP_COUNT
} Step;

extern const char *const step_names[STEP_COUNT];

/* After those of CardSpeeds come the speeds under the load of all cards. */
enum { SPEED_SOAK = COMPARED_SPEED_COUNT, SPEED_TO_DEVICE_TOGETHER, SPEED_TO_HOST_TOGETHER, SPEED_COUNT };

typedef struct {
    const char *name, *unit;
} SpeedName;

extern const SpeedName speed_names[SPEED_COUNT];

typedef struct {
    Step step;
    char check[96], signature[96], message[400];
    Outcome outcome;
    UnitSet units;
} Fault;

/* What its runs have tested. */
typedef struct {
    int64_t passed, skipped, known, values;
    double operations, memory_mib, memory_percent, units, units_reached;
} Coverage;

typedef struct {
    Device device;
    TextList failed_checks;
    UnitSet failed_units;
    double accepted_speeds[COMPARED_SPEED_COUNT];

    Step begun; /* the last step whose run it has started */
    bool is_running, is_dropped;
    int64_t known_crash_at; /* when the last run ended in which a known defect crashed */

    json_t *runs, *timeline, *log; /* arrays, as the record has them */
    Coverage coverage;
    TextList passed[STEP_COUNT]; /* checks */
    Fault *faults;
    size_t fault_count;
    double speeds[SPEED_COUNT];
    SensorReadings speed_sensors, soak_sensors, before;
    Counters counters;
    Signs signs;    /* the doubts and faults, one of each kind */
    Signs deferred; /* those that the run under way may have caused */
    TextList remarks;

    Action action;     /* the most severe among its failures */
    TextList failures; /* why it has not passed; the first is that action's */
} Card;

struct Qualification {
    int64_t id, duration_ns, expected_gpus;
    uint64_t seed;
    json_t *against;
    char *note, *stop_reason;
    TextList globs, gaps;
    TextList checks[STEP_COUNT];

    Card *cards;
    size_t card_count;
    Step step;
    bool is_read; /* the reading of this step is complete */
    Moment started, finished;
    int64_t step_began_ns[STEP_COUNT]; /* since the start */
    int64_t timed_ns;                  /* what the steps that have a duration share */
};

#define FOR_EACH_CARD(card, qualification)                                                                   \
    for (Card * (card) = (qualification)->cards;                                                             \
         (card) < (qualification)->cards + (qualification)->card_count; (card)++)

/* card.c */
Card card_new(const Device *device, const QualifyHistory *history);
void card_clear(Card *card);
void card_add_failure(Card *card, Action action, const char *format, ...) PRINTF_LIKE(3, 4);
void card_take_run(Card *card, const Run *run, bool is_partial);
void card_take_reading(Card *card, const SensorReadings *sensors, int64_t elapsed_ns, int64_t now);
void card_take_line(Card *card, const Sign *sign, bool is_earlier);

/* judge.c: turns each card's faults, signs and speeds into failures. */
void qualification_judge(Qualification *qualification);
/* How many GPUs it has fewer than expected. */
int64_t qualification_count_lacking(const Qualification *qualification);
