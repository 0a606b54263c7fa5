#include "daemon/dispatch.h"

#include <string.h>
#include <sys/param.h>

#include "common/model/fuzz_result.h"
#include "common/util/clock.h"

/* The wall clock may jump, and a device may go stale, with no event to say so. */
#define LONGEST_SLEEP_NS (30 * NS_PER_SECOND)
enum { COSTLY_FAULTS_TO_RETRY = 3 };

static bool may_work(const Rig *rig, const RigDevice *device) {
    return rig_is_testable(device) && !device->dossier.stuck_worker &&
           !holds_find(&rig->holds, &device->sighting.device);
}

/* Only the scheduled quick run finds out that a device is no longer busy or hanging. */
static bool may_do_extra_work(const Rig *rig, const RigDevice *device) {
    return may_work(rig, device) && !*device->dossier.busy && !device->dossier.hang_streak &&
           !dossier_find_quarantine(&device->dossier, QUARANTINE_OPEN);
}

static bool is_stuck(const RigDevice *device) {
    return device->dossier.stuck_worker;
}

/* A worker that is stuck in one driver holds the card as much as one that runs. */
static bool is_taken(const RigDevice *device) {
    return device->task.kind || is_stuck(device);
}

/* Such a run lasts as long as someone has asked, which may be many intervals. */
static bool is_lent_out(const RigDevice *device) {
    return (device->task.kind == TASK_TRIGGER || device->task.kind == TASK_SCHEDULED) &&
           profile_has_duration(device->task.profile);
}

/* Under any of its drivers. */
static bool card_is(const Rig *rig, const RigDevice *device, bool (*condition)(const RigDevice *device)) {
    for (const RigDevice *other = rig->devices; other < rig->devices + rig->device_count; other++)
        if (condition(other) &&
            (other == device || device_may_be_one_card(&other->sighting.device, &device->sighting.device)))
            return true;
    return false;
}

static bool is_running(const Rig *rig, Profile profile) {
    for (size_t i = 0; i < rig->device_count; i++)
        if (rig->devices[i].task.kind && rig->devices[i].task.profile == profile)
            return true;
    return false;
}

/* Another card under the same driver: if possible of the same model, and then one with no incident. */
static const RigDevice *find_sibling(const Rig *rig, const RigDevice *device, const char *check) {
    const Device *own = &device->sighting.device;
    const RigDevice *best = NULL;
    int best_score = -1;
    for (const RigDevice *other = rig->devices; other < rig->devices + rig->device_count; other++) {
        const Device *theirs = &other->sighting.device;
        int score = 2 * text_equal(own->name, theirs->name) + !other->dossier.casebook.count;
        if (other != device && may_do_extra_work(rig, other) && own->type == theirs->type &&
            !device_is_one_card(own, theirs) &&
            text_equal(device_driver(own).text, device_driver(theirs).text) && score > best_score &&
            !dossier_find_quarantine(&other->dossier, check) && !card_is(rig, other, is_stuck)) {
            best = other;
            best_score = score;
        }
    }
    return best;
}

static bool is_being_served(const Rig *rig, const Incident *incident) {
    for (size_t i = 0; i < rig->device_count; i++)
        if (rig->devices[i].task.incident == incident->id)
            return true;
    return false;
}

static void end_hopeless_diagnoses(Rig *rig, RigDevice *device) {
    Casebook *casebook = &device->dossier.casebook;
    for (Incident *incident = casebook->incidents; incident < casebook->incidents + casebook->count;
         incident++)
        while (incident->diagnosis.step != STEP_DONE && !is_being_served(rig, incident) &&
               (!text_equal(incident->driver, device_driver(&device->sighting.device).text) ||
                (incident->diagnosis.step == STEP_SIBLING && rig->surveyed && may_work(rig, device) &&
                 !find_sibling(rig, device, incident->check))))
            casebook_take_trial(casebook, incident, NULL, &rig->journal);
}

/* No run can find out that a card with a stuck worker is no longer busy. */
static bool is_excused(const Rig *rig, const RigDevice *device) {
    return (*device->dossier.busy && !card_is(rig, device, is_stuck)) ||
           holds_find(&rig->holds, &device->sighting.device) || card_is(rig, device, is_lent_out);
}

void dispatch_settle(Rig *rig, Moment now) {
    rig->holds_unsaved |= holds_expire(&rig->holds, now.wall);
    for (RigDevice *device = rig->devices; device < rig->devices + rig->device_count; device++) {
        dossier_excuse(&device->dossier, is_excused(rig, device), now.wall);
        end_hopeless_diagnoses(rig, device);
    }
}

static bool assign_trigger(Rig *rig, RigDevice *device) {
    if (!device->trigger_count ||
        (device->triggers->profile == PROFILE_DEEP && is_running(rig, PROFILE_DEEP)))
        return false;
    device->task = *device->triggers;
    memmove(device->triggers, device->triggers + 1, --device->trigger_count * sizeof(Task));
    dossier_lift_quarantines(&device->dossier, &device->sighting.device, &device->task.globs, &rig->journal);
    return true;
}

static bool assign_quick(const Rig *rig, RigDevice *device, uint64_t seed, Moment now) {
    if (!schedule_take_turn(&device->turn, now.monotonic_ns) ||
        dossier_find_quarantine(&device->dossier, QUARANTINE_OPEN))
        return false;
    const Reference *reference = &device->dossier.reference;
    bool changed = reference_is_outdated(reference, &device->sighting.device, rig->kernel);
    if (device->turns_to_sit_out && !changed) {
        device->turns_to_sit_out--;
        return false;
    }
    device->task = (Task){.kind = changed ? TASK_DRIVER_CHANGE : TASK_SCHEDULED,
                          .seed = changed ? reference->seed : seed};
    return true;
}

/* A check of deep may take most of the memory, or hang for minutes: too much to repeat in every round. */
static bool is_costly(const Incident *incident) {
    return incident->profile != PROFILE_QUICK && !known_defects_is_at_opening(incident->signature);
}

static bool is_worth_a_retry(const RigDevice *device, const Incident *incident) {
    return incident->wants_retry && !incident_is_wrong_answer(incident) && !incident->recurring &&
           !incident_has_other_kernel(incident, &device->sighting.device) &&
           (!is_costly(incident) || incident->passes || incident->count < COSTLY_FAULTS_TO_RETRY ||
            !text_equal(incident->driver, device_driver(&device->sighting.device).text));
}

static TaskKind work_for(const Rig *rig, const RigDevice *device, const RigDevice *owner,
                         const Incident *incident, int64_t now) {
    if (dossier_find_quarantine(&device->dossier, incident->check) ||
        (incident->profile == PROFILE_DEEP && is_running(rig, PROFILE_DEEP)))
        return TASK_NONE;
    if (incident->diagnosis.step == STEP_SIBLING)
        return find_sibling(rig, owner, incident->check) == device && !is_being_served(rig, incident)
                   ? TASK_DIAGNOSIS
                   : TASK_NONE;
    if (owner != device)
        return TASK_NONE;
    if (incident->diagnosis.step != STEP_DONE)
        return TASK_DIAGNOSIS;
    if (is_costly(incident) && !window_is_open(rig->config->deep.window, now))
        return TASK_NONE;
    if (casebook_awaits_new_driver(incident, &device->sighting.device))
        return TASK_NEW_DRIVER;
    return is_worth_a_retry(device, incident) ? TASK_RETRY : TASK_NONE;
}

static bool assign_incident_work(Rig *rig, RigDevice *device, int64_t now) {
    for (RigDevice *owner = rig->devices; owner < rig->devices + rig->device_count; owner++) {
        Casebook *casebook = &owner->dossier.casebook;
        for (Incident *incident = casebook->incidents; incident < casebook->incidents + casebook->count;
             incident++) {
            TaskKind kind = work_for(rig, device, owner, incident, now);
            if (!kind)
                continue;
            Task *task = &device->task;
            *task = (Task){.kind = kind,
                           .profile = incident->profile,
                           .seed = incident->seed,
                           .case_hash = incident_case_hash(incident),
                           .incident = incident->id,
                           .step = incident->diagnosis.step};
            memcpy(task->check, incident->check, sizeof task->check);
            if (kind != TASK_NEW_DRIVER || incident->profile == PROFILE_FUZZ)
                memcpy(task->variant, incident->variant, sizeof task->variant);
            incident->wants_retry = false;
            return true;
        }
    }
    return false;
}

int64_t dispatch_next_deep(const Rig *rig, const RigDevice *device, int64_t now) {
    const Config *config = rig->config;
    const Dossier *dossier = &device->dossier;
    if (config->deep.mode == DEEP_NEVER || (config->deep.mode == DEEP_AUTO && *dossier->caveat) ||
        !dossier->tested_at || !rig_is_testable(device))
        return 0;
    uint64_t delay = hash_text((uint64_t)dossier->deep_at, device->sighting.device.id) %
                     (uint64_t)(config->timing.jitter_ns / NS_PER_SECOND + 1);
    return deep_plan_next(&config->deep, dossier->deep_at, (int64_t)delay, now);
}

static bool assign_deep(const Rig *rig, RigDevice *device, uint64_t seed, Moment now) {
    /* After a start or a pause, a quick run comes first. */
    if (!device->turn.round || (device->turn.waiting && !device->last_was_quick) ||
        is_running(rig, PROFILE_DEEP) || dispatch_next_deep(rig, device, now.wall) != now.wall)
        return false;
    device->task = (Task){.kind = TASK_SCHEDULED, .profile = PROFILE_DEEP, .seed = seed};
    return true;
}

static int64_t next_fuzz(const Rig *rig, const RigDevice *device, int64_t now) {
    const Config *config = rig->config;
    const Dossier *dossier = &device->dossier;
    if (!config->fuzz.interval_ns || !dossier->tested_at || dossier_find_quarantine(dossier, FUZZ_CHECK))
        return 0;
    DeepSettings plan = {.interval_ns = config->fuzz.interval_ns, .window = config->deep.window};
    return deep_plan_next(&plan, dossier->fuzzed_at, 0, now);
}

/* One card at a time, since it is the host's cores that are kept busy. */
static bool assign_fuzz(const Rig *rig, RigDevice *device, uint64_t seed, Moment now) {
    if (!device->turn.round || (device->turn.waiting && !device->last_was_quick) ||
        is_running(rig, PROFILE_FUZZ) || next_fuzz(rig, device, now.wall) != now.wall)
        return false;
    device->task = (Task){.kind = TASK_SCHEDULED,
                          .profile = PROFILE_FUZZ,
                          .seed = seed,
                          .duration_ns = rig->config->fuzz.duration_ns};
    return true;
}

static bool assign_finding(RigDevice *device) {
    const Finding *finding = finding_list_next_untried(&device->dossier.findings, &device->sighting.device);
    if (!finding || !device->turn.round || (device->turn.waiting && !device->last_was_quick))
        return false;
    device->task = (Task){.kind = TASK_FINDING,
                          .profile = PROFILE_FUZZ,
                          .seed = finding->seed,
                          .case_hash = finding->case_hash,
                          .check = FUZZ_CHECK};
    memcpy(device->task.variant, finding->id, sizeof device->task.variant);
    return true;
}

bool dispatch_assign(Rig *rig, RigDevice *device, uint64_t seed, Moment now) {
    if (!may_work(rig, device) || card_is(rig, device, is_taken))
        return false;
    /* Quick runs and the others take turns when both are due, so that neither starves. */
    bool assigned = assign_trigger(rig, device) ||
                    (!device->last_was_quick && assign_quick(rig, device, seed, now)) ||
                    (may_do_extra_work(rig, device) &&
                     (assign_deep(rig, device, seed, now) || assign_incident_work(rig, device, now.wall) ||
                      assign_finding(device) || assign_fuzz(rig, device, seed, now))) ||
                    assign_quick(rig, device, seed, now);
    const Task *task = &device->task;
    if (assigned)
        device->last_was_quick = task->profile == PROFILE_QUICK &&
                                 (task->kind == TASK_SCHEDULED || task->kind == TASK_DRIVER_CHANGE);
    return assigned;
}

/* What is due already waits for an event, such as the end of a run. */
static void advance_to(int64_t *look, int64_t time, int64_t now) {
    if (time > now && time < *look)
        *look = time;
}

int64_t dispatch_next_look(const Rig *rig, Moment now) {
    int64_t start = now.monotonic_ns, look = start + LONGEST_SLEEP_NS;
    advance_to(&look, rig->schedule.next_round_at, start);
    for (size_t i = 0; i < rig->holds.count; i++)
        if (rig->holds.items[i].until)
            advance_to(&look, start + MIN(rig->holds.items[i].until - now.wall, 3600) * NS_PER_SECOND, start);
    for (const RigDevice *device = rig->devices; device < rig->devices + rig->device_count; device++) {
        int64_t deep = dispatch_next_deep(rig, device, now.wall);
        if (deep)
            advance_to(&look, start + MIN(deep - now.wall, 3600) * NS_PER_SECOND, start);
        int64_t fuzz = next_fuzz(rig, device, now.wall);
        if (fuzz)
            advance_to(&look, start + MIN(fuzz - now.wall, 3600) * NS_PER_SECOND, start);
        if (device->turn.waiting)
            advance_to(&look, device->turn.due_at, start);
    }
    return look;
}
