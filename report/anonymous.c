#include "report/anonymous.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    TextList words;
    TextList standins;
} Secrets;

static void add_secret(Secrets *secrets, const char *word, size_t length, const char *standin) {
    if (!length)
        return;
    *APPEND(secrets->words.items, secrets->words.count) = xasprintf("%.*s", (int)length, word);
    text_list_add(&secrets->standins, standin);
}

/* The longer of two that overlap comes first. */
static Secrets list_secrets(const json_t *subject, const json_t *device) {
    const char *id = json_get_text_or_empty(device, "id"), *uuid = json_get_text_or_empty(device, "uuid");
    const char *host = json_get_text_or_empty(subject, "host");
    const char *serial = json_get_text_or_empty(json_object_get(device, "card"), "serial");
    Secrets secrets = {0};
    Text digits = {0};
    for (const char *at = uuid; *at; at++)
        text_append(&digits, at, *at != '-');
    add_secret(&secrets, id, strlen(id), "DEVICE");
    add_secret(&secrets, uuid, strlen(uuid), "UUID");
    add_secret(&secrets, digits.bytes, digits.length, "UUID");
    add_secret(&secrets, serial, strlen(serial), "SERIAL");
    add_secret(&secrets, host, strlen(host), "HOST");
    add_secret(&secrets, host, strcspn(host, "."), "HOST");
    free(digits.bytes);
    return secrets;
}

/* Only as a whole word, since a host may be called "a". */
static size_t secret_at(const Secrets *secrets, const char *start, const char *at) {
    for (size_t i = 0; i < secrets->words.count && (at == start || !isalnum((unsigned char)at[-1])); i++) {
        size_t length = strlen(secrets->words.items[i]);
        if (strncasecmp(at, secrets->words.items[i], length) == 0 && !isalnum((unsigned char)at[length]))
            return i;
    }
    return SIZE_MAX;
}

static void scrub(json_t *object, const char *key, const Secrets *secrets) {
    const char *start = json_get_text(object, key);
    Text clean = {0};
    for (const char *at = start; at && *at;) {
        size_t found = secret_at(secrets, start, at);
        if (found == SIZE_MAX) {
            text_append(&clean, at++, 1);
        } else {
            text_add(&clean, secrets->standins.items[found]);
            at += strlen(secrets->words.items[found]);
        }
    }
    if (clean.length)
        json_object_set_new(object, key, json_text(clean.bytes));
    free(clean.bytes);
}

/* All but the case, which may be large. */
static json_t *copy_subject(const json_t *subject) {
    json_t *shallow = json_object(), *evidence = json_object();
    json_object_update(shallow, (json_t *)subject);
    json_object_update(evidence, json_object_get(subject, "evidence"));
    json_object_del(evidence, "case");
    json_object_set_new(shallow, "evidence", evidence);
    json_t *copy = json_deep_copy(shallow),
           *test = json_object_get(json_object_get(subject, "evidence"), "case");
    if (test)
        json_object_set(json_object_get(copy, "evidence"), "case", test);
    json_decref(shallow);
    return copy;
}

/* Removes the members that name the machine and the card, and releases the secrets. */
static void remove_names(json_t *subject, json_t *device, Secrets *secrets) {
    json_object_del(subject, "host");
    json_object_del(device, "id");
    json_object_del(device, "uuid");
    json_object_del(device, "card");
    /* Some drivers put the UUID in the name; but a host may be named after its card. */
    for (size_t i = 0; i < secrets->words.count; i++)
        if (text_equal(secrets->standins.items[i], "UUID"))
            scrub(device, "name",
                  &(Secrets){{secrets->words.items + i, 1}, {secrets->standins.items + i, 1}});
    text_list_clear(&secrets->words);
    text_list_clear(&secrets->standins);
}

json_t *anonymous_subject(const json_t *subject) {
    json_t *copy = copy_subject(subject), *evidence = json_object_get(copy, "evidence");
    json_t *device = json_object_get(json_object_get(copy, "run"), "device");
    json_t *faults = json_object_get(evidence, "faults");
    Secrets secrets = list_secrets(copy, device);
    scrub(copy, "message", &secrets);
    scrub(copy, "replay", &secrets);
    /* The user's words may name anything, and these variables may hold any card's UUID. */
    json_t *run = json_object_get(copy, "run");
    json_object_del(run, "label");
    json_object_del(json_object_get(run, "environment"), "CUDA_VISIBLE_DEVICES");
    json_object_del(json_object_get(run, "environment"), "ROCR_VISIBLE_DEVICES");
    scrub(evidence, "stderr", &secrets);
    scrub(evidence, "build_log", &secrets);
    scrub(json_object_get(copy, "cause"), "reason", &secrets);
    scrub(json_object_get(copy, "known"), "note", &secrets);
    for (size_t i = 0; i < json_array_size(faults); i++)
        scrub(json_array_get(faults, i), "message", &secrets);
    remove_names(copy, device, &secrets);
    return copy;
}

json_t *anonymous_card_subject(const json_t *subject) {
    json_t *copy = json_deep_copy(subject), *device = json_object_get(copy, "device"),
           *incidents = json_object_get(copy, "incidents");
    Secrets secrets = list_secrets(copy, device);
    scrub(device, "reason", &secrets);
    for (size_t i = 0; i < json_array_size(incidents); i++) {
        json_t *incident = json_array_get(incidents, i), *symptoms = json_object_get(incident, "symptoms");
        scrub(incident, "message", &secrets);
        scrub(json_object_get(incident, "cause"), "reason", &secrets);
        scrub(json_object_get(incident, "closed"), "note", &secrets);
        for (size_t at = 0; at < json_array_size(symptoms); at++)
            scrub(json_array_get(symptoms, at), "message", &secrets);
    }
    remove_names(copy, device, &secrets);
    return copy;
}
