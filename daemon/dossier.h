/* All that the daemon remembers of a device beside its runs, and how a run changes it. Pure functions. */
#pragma once

#include "daemon/casebook.h"
#include "daemon/comparison.h"
#include "daemon/finding_list.h"
#include "daemon/scorecard.h"

/* In place of a check: the machine went down while the device was being opened. */
#define QUARANTINE_OPEN "open"
/* A run gives up after so many. */
enum { DOSSIER_MAX_TIMEOUTS = 3 };

/* A check that was running when the machine went down. */
typedef struct {
    char check[96], driver[sizeof(DriverName)];
    int64_t since;
} Quarantine;

/* A zeroed one knows nothing. Times are seconds since 1970. */
typedef struct {
    int64_t applied_run; /* the newest stored run that it has taken in */

    /* Of the last run of every scheduled check that nothing cut short. */
    int64_t tested_at, tested_wall_ns; /* the last that tested anything */
    char summary[256];
    bool tested_nothing, had_fault;
    char fixed[256]; /* the known defects that it no longer found */

    char busy[256]; /* why the last run was put off, unless by a hold */
    int64_t excused,
        excused_since;   /* seconds spent busy or paused since `tested_at`, and the present spell */
    int64_t deep_at;     /* the last deep run, or the first run of any kind */
    int64_t fuzzed_at;   /* the last fuzz run that nothing cut short */
    char caveat[128];    /* why a deep run could disturb someone unseen */
    int64_t hang_streak; /* runs in a row that gave up for their timeouts */
    int64_t stuck_worker;
    bool has_ecc;
    int64_t ecc_uncorrected;

    Quarantine *quarantines;
    size_t quarantine_count;
    Reference reference;
    Baselines baselines;
    Scorecard scorecard;
    Casebook casebook;
    FindingList findings;
    bool unsaved;
} Dossier;

/* Known defects are listed for ordinary builds, so such a rerun speaks only to its diagnosis. */
bool run_is_unoptimised(const Run *run);

void dossier_take_run(Dossier *dossier, const Run *run, Journal *journal);
/* Call it whenever that may have changed. */
void dossier_excuse(Dossier *dossier, bool busy_or_paused, int64_t now);
int64_t dossier_excused_seconds(const Dossier *dossier, int64_t now);

const Quarantine *dossier_find_quarantine(const Dossier *dossier, const char *check);
void dossier_quarantine(Dossier *dossier, const char *check, const Device *device, int64_t now);
/* Lifts those of another driver than the device's, and those that `asked` names. It may be NULL. */
void dossier_lift_quarantines(Dossier *dossier, const Device *device, const TextList *asked,
                              Journal *journal);

void dossier_clear(Dossier *dossier);
/* Without the incidents, which are stored by themselves. */
json_t *dossier_to_json(const Dossier *dossier);
Dossier dossier_from_json(const json_t *json);
json_t *dossier_quarantines_to_json(const Dossier *dossier);
