/* Whether a symptom is the card's fault or the driver's, judged afresh from all the evidence. The rules are
 * those of docs/verdicts.md. Pure functions. */
#pragma once

#include "daemon/incidents/symptom.h"

/* After so long a symptom is judged on the evidence that there is, since jobs can put off reruns for ever. */
enum { CAUSE_PATIENCE_SECONDS = 3600 };

typedef enum { CAUSE_UNKNOWN, CAUSE_CARD, CAUSE_DRIVER, CAUSE_COMPILER } CauseKind;

/* What the incidents need to know of one of the rig's devices. */
typedef struct {
    const Device *device;
    const PassHistory *passes;
    bool can_be_tested; /* now or later */
    bool is_free;       /* now */
    TextList quarantined;
} DeviceView;

typedef struct {
    const DeviceView *devices;
    size_t device_count;
    Symptom *const *symptoms; /* those of all open incidents, ended ones too */
    size_t symptom_count;
    int64_t now;
} CauseEvidence;

typedef struct {
    CauseKind kind;
    bool is_settled;  /* no rerun that can be made now would change it; until then it is not shown */
    bool is_sure;     /* it rests on more than a likelihood */
    bool is_suspect;  /* even while it is not settled, something points to the card */
    bool awaits_card; /* a like card could decide it, but is busy */
    bool is_shared;   /* other cards show that it is the driver's */
    char reason[256];
    const char *accept_obstacle; /* why it cannot become a known defect, or NULL */
    const Device *sibling;       /* the card that should rerun it now, or NULL */
} Cause;

/* The device of that id, or NULL. */
const DeviceView *cause_find_device(const CauseEvidence *evidence, const char *id);
/* With `card_is_doubted`, other symptoms point to the card, so only another card can show a driver's bug. */
Cause cause_judge(const Symptom *symptom, const CauseEvidence *evidence, bool card_is_doubted);
bool cause_is_software(const Cause *cause);
/* An object with "kind", "reason" and "sure". */
json_t *cause_to_json(const Cause *cause);
