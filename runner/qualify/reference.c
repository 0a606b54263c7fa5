#include "runner/qualify/reference.h"

#include <math.h>

#include "common/model/device.h"
#include "runner/qualify/model.h"

static const char *model_of(const json_t *card) {
    return json_get_text(json_object_get(card, "device"), "name");
}

/* A speed that cannot be read would silently hold no card to anything. */
static bool has_speeds(const json_t *card) {
    const json_t *speeds = json_object_get(card, "speeds");
    for (size_t i = 0; i < json_array_size(speeds); i++)
        if (!json_get_text(json_array_get(speeds, i), "name") ||
            json_number_value(json_object_get(json_array_get(speeds, i), "value")) <= 0)
            return false;
    return json_array_size(speeds);
}

static bool is_usable(const json_t *record, Problem *problem) {
    const json_t *cards = json_object_get(record, "cards");
    if (!json_array_size(cards) || !json_get_text(record, "state"))
        return problem_set(problem, "it is not the record of a qualification; " QUALIFY_WHAT_TO_GIVE);
    if (!text_equal(json_get_text(record, "state"), QUALIFY_PASSED))
        return problem_set(problem, "that qualification did not pass; " QUALIFY_WHAT_TO_GIVE);
    for (size_t i = 0; i < json_array_size(cards); i++) {
        const json_t *card = json_array_get(cards, i);
        if (!model_of(card) || !has_speeds(card))
            return problem_set(
                problem,
                "its card %zu lacks a name, or a positive number for each speed; " QUALIFY_WHAT_TO_GIVE,
                i + 1);
    }
    return true;
}

json_t *qualify_reference_read(const json_t *record, Problem *problem) {
    if (!is_usable(record, problem))
        return NULL;
    json_t *cards = json_array(), *card;
    size_t i;
    json_array_foreach(json_object_get(record, "cards"), i, card) {
        json_array_append_new(
            cards, json_pack("{s{so so} so so}", "device", "name", json_text(model_of(card)), "pci",
                             json_text(json_get_text(json_object_get(card, "device"), "pci")), "type",
                             json_text(json_get_text(card, "type")), "speeds",
                             json_deep_copy(json_object_get(card, "speeds"))));
    }
    return json_pack("{ss so so so}", "state", QUALIFY_PASSED, "host",
                     json_text(json_get_text(record, "host")), "started",
                     json_text(json_get_text(record, "started")), "cards", cards);
}

bool qualify_reference_has_model(const json_t *reference, const char *model) {
    const json_t *cards = json_object_get(reference, "cards");
    for (size_t i = 0; i < json_array_size(cards); i++)
        if (text_equal(model_of(json_array_get(cards, i)), model))
            return true;
    return false;
}

double qualify_reference_speed(const json_t *reference, const char *model, const char *speed) {
    double least = 0;
    json_t *card, *each;
    size_t i, at;
    json_array_foreach(json_object_get(reference, "cards"), i, card) {
        json_array_foreach(json_object_get(card, "speeds"), at, each) {
            double value = json_number_value(json_object_get(each, "value"));
            if (value > 0 && text_equal(model_of(card), model) &&
                text_equal(json_get_text(each, "name"), speed))
                least = least > 0 ? fmin(least, value) : value;
        }
    }
    return least;
}

/* A card that two drivers list has one address. */
int64_t qualify_reference_gpus(const json_t *reference) {
    TextList addresses = {0};
    json_t *card;
    size_t i;
    json_array_foreach(json_object_get(reference, "cards"), i, card) {
        const char *pci = json_get_text_or_empty(json_object_get(card, "device"), "pci");
        if (!text_equal(json_get_text(card, "type"), device_type_name(DEVICE_CPU)) &&
            !(*pci && text_list_has(&addresses, pci)))
            text_list_add(&addresses, pci);
    }
    int64_t count = (int64_t)addresses.count;
    text_list_clear(&addresses);
    return count;
}
