#include "daemon/state/sign_history.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/clock.h"
#include "common/util/json_fields.h"

enum { NOTICE_SECONDS = 24 * 3600 };

static const Field fields[] = {
    FIELD("boot", SignHistory, boot, TEXT), FIELD("next_sequence", SignHistory, next_sequence, INTEGER), {0}};

bool sign_history_begin_boot(SignHistory *history, const char *boot) {
    if (text_equal(history->boot, boot))
        return false;
    bool had_other = *history->boot;
    text_copy_line(history->boot, sizeof history->boot, boot);
    history->next_sequence = 0;
    return had_other;
}

static bool is_repeat(const Sign *a, const Sign *b) {
    return a->pid == b->pid && text_equal(a->check, b->check) && text_equal(a->variant, b->variant);
}

/* When the list is full, the oldest that is no fault goes, so that a flood hides none. */
static size_t find_dispensable(const SignHistory *history) {
    size_t least = 0;
    for (size_t i = 1; i < history->kept_count; i++)
        if (history->kept[least].sign.kind == SIGN_FAULT && history->kept[i].sign.kind != SIGN_FAULT)
            least = i;
    return least;
}

const KeptSign *sign_history_add(SignHistory *history, const Sign *sign) {
    size_t at = 0;
    while (at < history->kept_count && !is_repeat(&history->kept[at].sign, sign))
        at++;
    int64_t earlier = at < history->kept_count ? history->kept[at].count : 0;
    if (at == SIGNS_KEPT)
        at = find_dispensable(history);
    if (at < history->kept_count)
        memmove(history->kept + at, history->kept + at + 1, (--history->kept_count - at) * sizeof(KeptSign));
    history->totals[sign->kind]++;
    KeptSign *kept = APPEND(history->kept, history->kept_count);
    *kept = (KeptSign){*sign, earlier + 1};
    return kept;
}

void sign_history_add_notices(const SignHistory *history, int64_t now, TextList *notices) {
    const Sign *last = NULL;
    /* Of the lines of one fault, often only one names the process. */
    for (const KeptSign *each = history->kept; each < history->kept + history->kept_count; each++)
        if (each->sign.kind == SIGN_PROGRAM && llabs(now - each->sign.at) < NOTICE_SECONDS &&
            (!last || each->sign.pid || each->sign.at > last->at + 1))
            last = &each->sign;
    if (last)
        *APPEND(notices->items, notices->count) =
            xasprintf("at %s, with no sign of a bad card: %s", clock_format(last->at).text, last->message);
}

void sign_history_clear(SignHistory *history) {
    free(history->kept);
    *history = (SignHistory){0};
}

json_t *sign_history_to_json(const SignHistory *history) {
    json_t *signs = json_array(), *totals = json_object();
    for (size_t i = history->kept_count; i-- > 0;) {
        json_t *sign = sign_to_json(&history->kept[i].sign);
        json_object_set_new(sign, "count", json_integer(history->kept[i].count));
        json_array_append_new(signs, sign);
    }
    for (SignKind kind = 0; kind < SIGN_KIND_COUNT; kind++)
        json_object_set_new(totals, sign_kind_names[kind], json_integer(history->totals[kind]));
    return json_pack("{so so}", "signs", signs, "sign_counts", totals);
}

json_t *sign_history_to_stored(const SignHistory *history) {
    json_t *json = sign_history_to_json(history);
    json_object_update_new(json, fields_to_json(fields, history));
    return json;
}

SignHistory sign_history_from_stored(const json_t *json) {
    const json_t *signs = json_object_get(json, "signs");
    SignHistory history = {0};
    fields_from_json(fields, json, &history);
    for (size_t i = json_array_size(signs); i-- > 0 && history.kept_count < SIGNS_KEPT;)
        *APPEND(history.kept, history.kept_count) = (KeptSign){
            sign_from_json(json_array_get(signs, i)), json_get_integer(json_array_get(signs, i), "count", 1)};
    for (SignKind kind = 0; kind < SIGN_KIND_COUNT; kind++)
        history.totals[kind] =
            json_get_integer(json_object_get(json, "sign_counts"), sign_kind_names[kind], 0);
    return history;
}
