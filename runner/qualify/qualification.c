#include "runner/qualify/qualification.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/model/variant_pattern.h"
#include "common/util/random.h"
#include "runner/qualify/internal.h"
#include "runner/qualify/reference.h"
#include "runner/run/check_list.h"

const char *const step_names[STEP_COUNT] = {"before", "quick", "symptoms", "memory", "alone",
                                            "links",  "hunt",  "soak",     "after",  "over"};

static const struct {
    Profile profile;
    const char *globs; /* or NULL for all of the profile's checks */
    int64_t percent;   /* of the time that the steps before them have left; 0 if it has no duration */
} steps[STEP_COUNT] = {
    [STEP_QUICK] = {PROFILE_QUICK, NULL, 0},
    [STEP_SYMPTOMS] = {PROFILE_DEEP, NULL, 0},
    [STEP_MEMORY] = {PROFILE_DEEP, "memory.*, throughput.*", 0},
    /* Cards behind one switch share its link, so only this step shows what a card's own link can do. */
    [STEP_ALONE] = {PROFILE_QUICK, "throughput.transfer", 0},
    [STEP_LINKS] = {PROFILE_DEEP, "throughput.transfer", 10},
    [STEP_HUNT] = {PROFILE_HUNT, NULL, 45},
    [STEP_SOAK] = {PROFILE_SOAK, NULL, 45},
};

static bool matches_any(const TextList *globs, const char *check) {
    return !globs->count || variant_patterns_match(globs, check, NULL);
}

static TextList select_checks(const QualifyRequest *request, Profile profile, const char *step_globs) {
    TextList all = {0}, globs = {0}, checks = {0};
    Problem ignored; /* only a glob could fail */
    check_list_select(request->catalogue, profile, &globs, &all, &ignored);
    text_list_split(&globs, step_globs ? step_globs : "", ",");
    for (size_t i = 0; i < all.count; i++)
        if (matches_any(&globs, all.items[i]) && matches_any(request->globs, all.items[i]))
            text_list_add(&checks, all.items[i]);
    text_list_clear(&all);
    text_list_clear(&globs);
    return checks;
}

static bool is_run_by_glob(const Qualification *qualification, const char *glob) {
    for (Step step = STEP_QUICK; step < STEP_AFTER; step++)
        for (size_t i = 0; i < qualification->checks[step].count; i++)
            if (step != STEP_SYMPTOMS &&
                variant_pattern_matches(glob, qualification->checks[step].items[i], NULL))
                return true;
    return false;
}

static int64_t count_expected(const QualifyRequest *request) {
    return request->is_of_all_cards ? MAX(request->expected_gpus, qualify_reference_gpus(request->against))
                                    : 0;
}

Qualification *qualification_open(const QualifyRequest *request, Moment now, Problem *problem) {
    Qualification *qualification = xmalloc(sizeof *qualification);
    *qualification = (Qualification){.id = request->id,
                                     .duration_ns = request->duration_ns ? request->duration_ns
                                                                         : QUALIFY_DEFAULT_DURATION_NS,
                                     .expected_gpus = count_expected(request),
                                     .seed = request->seed,
                                     .against = json_deep_copy(request->against),
                                     .note = xstrdup(request->note ? request->note : ""),
                                     .globs = text_list_copy(request->globs),
                                     .started = now};
    for (Step step = STEP_QUICK; step < STEP_AFTER; step++)
        qualification->checks[step] = step == STEP_QUICK && request->quick_checks && !request->globs->count
                                          ? text_list_copy(request->quick_checks)
                                          : select_checks(request, steps[step].profile, steps[step].globs);
    for (size_t i = 0; i < request->globs->count; i++)
        if (strchr(request->globs->items[i], ':') ||
            !is_run_by_glob(qualification, request->globs->items[i])) {
            problem_set(problem, "no check of a qualification matches '%.60s'; 'gpuvet checks' lists them",
                        request->globs->items[i]);
            qualification_close(qualification);
            return NULL;
        }
    return qualification;
}

void qualification_close(Qualification *qualification) {
    if (!qualification)
        return;
    FOR_EACH_CARD(card, qualification) {
        card_clear(card);
    }
    free(qualification->cards);
    for (Step step = 0; step < STEP_COUNT; step++)
        text_list_clear(&qualification->checks[step]);
    text_list_clear(&qualification->globs);
    text_list_clear(&qualification->gaps);
    json_decref(qualification->against);
    free(qualification->note);
    free(qualification->stop_reason);
    free(qualification);
}

static Card *find_card(const Qualification *qualification, const char *id) {
    FOR_EACH_CARD(card, qualification) {
        if (text_equal(card->device.id, id))
            return card;
    }
    return NULL;
}

static int compare_places(const void *left, const void *right) {
    const Device *a = &((const Card *)left)->device, *b = &((const Card *)right)->device;
    return text_equal(a->pci, b->pci) ? strcmp(a->id, b->id) : strcmp(a->pci, b->pci);
}

static void insert_card(Qualification *qualification, const Device *device, const QualifyHistory *history) {
    *APPEND(qualification->cards, qualification->card_count) = card_new(device, history);
    qsort(qualification->cards, qualification->card_count, sizeof(Card), compare_places);
}

bool qualification_add_card(Qualification *qualification, const Device *device, const QualifyHistory *history,
                            Problem *problem) {
    insert_card(qualification, device, history);
    return !qualification->against || qualify_reference_has_model(qualification->against, device->name) ||
           problem_set(problem, "the record to compare with has no %.100s; give one of a node of this type",
                       device->name);
}

void qualification_drop_card(Qualification *qualification, const Device *device, Action action,
                             const char *reason) {
    if (!find_card(qualification, device->id))
        insert_card(qualification, device, &(QualifyHistory){0});
    Card *card = find_card(qualification, device->id);
    card_add_failure(card, action, "%s", reason);
    card->is_dropped = true;
}

const Device *qualification_card(const Qualification *qualification, size_t index) {
    return index < qualification->card_count ? &qualification->cards[index].device : NULL;
}

bool qualification_has_card(const Qualification *qualification, const char *id) {
    return find_card(qualification, id);
}

/* The caller clears the list. */
static TextList checks_of(const Qualification *qualification, const Card *card, Step step) {
    const TextList *all = &qualification->checks[step];
    TextList checks = {0};
    for (size_t i = 0; i < all->count; i++)
        if (step != STEP_SYMPTOMS || (text_list_has(&card->failed_checks, all->items[i]) &&
                                      !text_list_has(&qualification->checks[STEP_MEMORY], all->items[i])))
            text_list_add(&checks, all->items[i]);
    return checks;
}

static bool has_run_to_begin(const Qualification *qualification, const Card *card) {
    TextList checks = checks_of(qualification, card, qualification->step);
    bool has_checks = checks.count && (qualification->step != STEP_ALONE || qualification->card_count > 1);
    text_list_clear(&checks);
    return has_checks && card->begun != qualification->step && !card->is_dropped &&
           !qualification->stop_reason;
}

bool qualification_next_run(Qualification *qualification, const char *id, QualifyRun *run) {
    Card *card = find_card(qualification, id);
    if (!card || !has_run_to_begin(qualification, card))
        return false;
    /* A card that two drivers list is tested through one at a time. */
    FOR_EACH_CARD(other, qualification) {
        if (other->is_running &&
            (qualification->step == STEP_ALONE || device_may_be_one_card(&other->device, &card->device)))
            return false;
    }
    Step step = card->begun = qualification->step;
    card->is_running = true;
    *run = (QualifyRun){.step = step_names[step],
                        .profile = steps[step].profile,
                        .seed = hash_text(qualification->seed, step_names[step]),
                        .duration_ns = qualification->timed_ns / 100 * steps[step].percent,
                        .repeats = step == STEP_LINKS,
                        .takes_all_memory = step == STEP_MEMORY,
                        .is_whole = step == STEP_QUICK && !qualification->globs.count,
                        .checks = checks_of(qualification, card, step),
                        .units = card->failed_units};
    return true;
}

void qualification_take_run(Qualification *qualification, const Run *run, Moment now) {
    Card *card = find_card(qualification, run->device.id);
    card->is_running = false;
    card_take_run(card, run, qualification->globs.count);
    qualification_advance(qualification, now);
}

void qualification_stop(Qualification *qualification, const char *reason) {
    if (!qualification->stop_reason && qualification->step != STEP_OVER)
        qualification->stop_reason = xstrdup(reason);
}

const char *qualification_stop_reason(const Qualification *qualification) {
    return qualification->stop_reason;
}

bool qualification_awaits_reading(const Qualification *qualification) {
    return (qualification->step == STEP_BEFORE || qualification->step == STEP_AFTER) &&
           !qualification->is_read && !qualification->stop_reason;
}

static bool is_step_done(const Qualification *qualification) {
    FOR_EACH_CARD(card, qualification) {
        if (card->is_running || has_run_to_begin(qualification, card))
            return false;
    }
    return !qualification_awaits_reading(qualification);
}

void qualification_advance(Qualification *qualification, Moment now) {
    int64_t elapsed_ns = now.monotonic_ns - qualification->started.monotonic_ns;
    while (qualification->step != STEP_OVER && is_step_done(qualification)) {
        qualification->step_began_ns[++qualification->step] = elapsed_ns;
        qualification->is_read = false;
        /* Slow builds must not take the time of the load, so a short qualification may run over. */
        if (qualification->step == STEP_LINKS)
            qualification->timed_ns =
                MAX(qualification->duration_ns - elapsed_ns, qualification->duration_ns / 2);
        if (qualification->step == STEP_OVER) {
            qualification->finished = now;
            qualification_judge(qualification);
        }
    }
}

bool qualification_is_over(const Qualification *qualification) {
    return qualification->step == STEP_OVER;
}

bool qualification_has_passed(const Qualification *qualification, const char *id) {
    const Card *card = find_card(qualification, id);
    return card && qualification->step == STEP_OVER && !card->failures.count;
}

int64_t qualification_duration_ns(const Qualification *qualification) {
    return qualification->duration_ns;
}

void qualification_take_reading(Qualification *qualification, const char *id, const SensorReadings *sensors,
                                Moment now) {
    Card *card = find_card(qualification, id);
    if (card && qualification->step != STEP_OVER)
        card_take_reading(card, sensors, now.monotonic_ns - qualification->started.monotonic_ns, now.wall);
}

void qualification_end_reading(Qualification *qualification) {
    qualification->is_read = true;
}

void qualification_take_line(Qualification *qualification, const char *id, const Sign *sign,
                             bool is_earlier) {
    if (qualification->step != STEP_OVER)
        card_take_line(find_card(qualification, id), sign, is_earlier);
}

void qualification_note_gap(Qualification *qualification, const char *words) {
    if (*words && !text_list_has(&qualification->gaps, words))
        text_list_add(&qualification->gaps, words);
}
