/* An incident: all the symptoms that one cause explains. That is either one device, or one driver on any
 * number of devices. Only incident_list.c calls the functions that change one. Pure functions. */
#pragma once

#include "daemon/incidents/cause.h"

typedef struct Incident Incident;

typedef struct {
    int64_t id;
    bool is_of_driver;
    Cause cause; /* shown only if it is settled */
    Severity severity;
    NextStep next;
    const char *accept_obstacle; /* NULL if `accept` would take it */
} IncidentSummary;

/* A symptom, and what the last judgement made of it. */
typedef struct {
    Symptom *symptom;
    Cause cause;
} JudgedSymptom;

const IncidentSummary *incident_summary(const Incident *incident);
/* Its symptoms, ended ones too, oldest first. */
JudgedSymptom *incident_symptoms(const Incident *incident, size_t *count);
/* The most serious open symptom of that device, or with NULL of any. NULL if there is none. */
const Symptom *incident_worst_symptom(const Incident *incident, const char *device);
size_t incident_open_symptom_count(const Incident *incident, const char *device);
json_t *incident_to_json(const Incident *incident);

Incident *incident_new(int64_t id);
void incident_free(Incident *incident);
void incident_add(Incident *incident, JudgedSymptom judged);
JudgedSymptom incident_remove(Incident *incident, size_t index);
/* Renews the summary from the symptoms' causes. True if the cause that is shown has changed. */
bool incident_summarise(Incident *incident, const CauseEvidence *evidence, Severity driver_severity);

/* With "faults", and with "state", an array that symptom_from_stored reads. */
json_t *incident_to_stored(const Incident *incident);
/* True, once, after each change. */
bool incident_take_unsaved(Incident *incident);
void incident_mark_unsaved(Incident *incident);
