/* Decides what each card of a finished qualification needs. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "runner/qualify/internal.h"
#include "runner/qualify/reference.h"

/* Of the slowest card in the record. Transfers also depend on the host's memory, and vary more. */
#define REFERENCE_SHARE 0.9
#define REFERENCE_TRANSFER_SHARE 0.6
#define SIBLING_NAME "a like card's"
#define REFERENCE_NAME "the good node's"

static bool are_alike(const Card *a, const Card *b) {
    return a != b && speed_is_comparable(&a->device, &b->device);
}

static bool has_fault_like(const Card *card, const Fault *fault) {
    for (const Fault *each = card->faults; each < card->faults + card->fault_count; each++)
        if (each->step == fault->step && text_equal(each->check, fault->check) &&
            text_equal(each->message, fault->message))
            return true;
    return false;
}

/* All cards get the same inputs, so a driver's bug gives each the same wrong values. */
static void judge_fault(const Qualification *qualification, Card *card, const Fault *fault) {
    bool sibling_passed = false, sibling_failed_alike = false;
    FOR_EACH_CARD(other, qualification) {
        sibling_passed |= are_alike(card, other) && text_list_has(&other->passed[fault->step], fault->check);
        sibling_failed_alike |= are_alike(card, other) && has_fault_like(other, fault);
    }
    Text words = {0};
    text_printf(&words, "%s in %s",
                fault->outcome == OUTCOME_FAIL ? "wrong answer" : outcome_name(fault->outcome), fault->check);
    if (fault->units.count) {
        text_add(&words, ", on compute ");
        unit_set_describe(&fault->units, &words);
    }
    Action action = ACTION_RESET;
    const char *evidence = "if it fails again after a reset, it is the card or the driver";
    if (fault->units.count) {
        action = ACTION_REPLACE;
        evidence = "the other units are right";
    } else if (signature_is_of_software(fault->signature) || (sibling_failed_alike && !sibling_passed)) {
        action = ACTION_REPORT_DRIVER_BUG;
        evidence =
            sibling_failed_alike ? "a like card fails in the same way" : "only software fails like that";
    } else if (sibling_passed) {
        action = fault->outcome == OUTCOME_FAIL ? ACTION_REPLACE : ACTION_RESET;
        evidence = "a like card passes";
    }
    card_add_failure(card, action, "%s: %s; %s", words.bytes, fault->message, evidence);
    free(words.bytes);
}

static void judge_signs(Card *card) {
    for (const Sign *sign = card->signs.items; sign < card->signs.items + card->signs.count; sign++)
        card_add_failure(card, MAX(sign->action, ACTION_WAIT), "%s", sign->message);
    counters_add_notices(&card->counters, &card->remarks);
    if (!card->counters.read_at && card->device.type != DEVICE_CPU && json_array_size(card->runs))
        text_list_add(&card->remarks, "its sensors and counters cannot be read");
}

static CardSpeeds as_card_speeds(const double *speeds, const SensorReadings *sensors) {
    CardSpeeds result = {.sensors = *sensors};
    memcpy(result.of, speeds, sizeof result.of);
    return result;
}

static void judge_loaded_speed(Card *card, size_t speed, double wanted, double share, const char *whose) {
    double own = card->speeds[speed];
    if (own <= 0 || own >= wanted * share)
        return;
    Text words = {0};
    text_printf(&words, "the speed %s is %.0f%% of %s (%.1f against %.1f %s)", speed_names[speed].name,
                100 * own / wanted, whose, own, wanted, speed_names[speed].unit);
    if (speed == SPEED_SOAK)
        speed_explain(&card->soak_sensors, NULL, &words);
    card_add_failure(card, speed == SPEED_SOAK ? ACTION_CHECK_COOLING : ACTION_RESEAT, "%s", words.bytes);
    free(words.bytes);
}

/* `best` are the speeds to reach a share of. */
static void judge_speeds(Card *card, const double *best, const SensorReadings *sensors, double share,
                         const char *whose, const double *accepted) {
    CardSpeeds own = as_card_speeds(card->speeds, &card->speed_sensors), peer = as_card_speeds(best, sensors);
    Text words = {0};
    Action action = speed_find_shortfalls(&own, (SpeedPeers){(const CardSpeeds *[]){&peer}, 1, whose, share},
                                          accepted, &words);
    if (action)
        card_add_failure(card, action, "%s", words.bytes);
    free(words.bytes);
    if (!accepted || accepted[SPEED_FP32] <= 0)
        judge_loaded_speed(card, SPEED_SOAK, best[SPEED_SOAK], share, whose);
}

static void compare_with_siblings(const Qualification *qualification, Card *card) {
    double best[SPEED_COUNT] = {0};
    SensorReadings sensors = {0};
    FOR_EACH_CARD(other, qualification) {
        if (are_alike(card, other) && other->speeds[SPEED_FP32] >= best[SPEED_FP32])
            sensors = other->speed_sensors;
        for (size_t i = 0; are_alike(card, other) && i < SPEED_COUNT; i++)
            best[i] = fmax(best[i], other->speeds[i]);
    }
    judge_speeds(card, best, &sensors, LIKE_CARD_SHARE, SIBLING_NAME, card->accepted_speeds);
}

static void compare_with_reference(const json_t *reference, Card *card) {
    double wanted[SPEED_COUNT];
    bool has_common_speed = false;
    for (size_t i = 0; i < SPEED_COUNT; i++) {
        wanted[i] = qualify_reference_speed(reference, card->device.name, speed_names[i].name);
        has_common_speed |= wanted[i] > 0 && card->speeds[i] > 0;
    }
    if (!has_common_speed && !card->failures.count)
        card_add_failure(card, ACTION_WAIT, "none of the record's speeds was measured on it");
    judge_speeds(card, wanted, &(SensorReadings){0}, REFERENCE_SHARE, REFERENCE_NAME, NULL);
    for (size_t i = SPEED_TO_DEVICE_TOGETHER; i <= SPEED_TO_HOST_TOGETHER; i++)
        judge_loaded_speed(card, i, wanted[i], REFERENCE_TRANSFER_SHARE, REFERENCE_NAME);
}

void qualification_judge(Qualification *qualification) {
    FOR_EACH_CARD(card, qualification) {
        for (size_t i = 0; i < card->fault_count; i++)
            judge_fault(qualification, card, &card->faults[i]);
        judge_signs(card);
        if (qualification->stop_reason) {
            card_add_failure(card, ACTION_WAIT, "it was not tested to the end: %s",
                             qualification->stop_reason);
            continue;
        }
        if (card->device.type != DEVICE_CPU)
            compare_with_siblings(qualification, card);
        if (qualification->against)
            compare_with_reference(qualification->against, card);
    }
}

int64_t qualification_count_lacking(const Qualification *qualification) {
    int64_t gpus = 0;
    FOR_EACH_CARD(card, qualification) {
        const Card *same = qualification->cards;
        while (same < card && !device_is_one_card(&same->device, &card->device))
            same++;
        gpus += same == card && card->device.type != DEVICE_CPU;
    }
    return MAX(qualification->expected_gpus - gpus, 0);
}
