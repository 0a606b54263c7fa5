#include "common/model/share.h"

#include "common/util/json_fields.h"

const char *const share_mode_names[SHARE_MODE_COUNT] = {"never", "idle", "always"};

static const Field use_fields[] = {
    FIELD("is_known", CardUse, is_known, FLAG),   FIELD("in_use", CardUse, in_use, FLAG),
    FIELD("exclusive", CardUse, exclusive, FLAG), FIELD("free_memory", CardUse, free_memory, INTEGER),
    FIELD("load", CardUse, load, INTEGER),        {0}};

const char *share_obstacle(ShareMode mode, const CardUse *use) {
    if (mode == SHARE_NEVER)
        return "the setting 'share' is never";
    if (use->exclusive)
        return "the GPU is in exclusive mode";
    if (use->free_memory < SHARE_ROOM)
        return use->free_memory < 0 ? "the GPU's free memory cannot be read"
                                    : "less than 2 GiB of the GPU's memory are free";
    if (mode == SHARE_IDLE && (use->load < 0 || use->load >= SHARE_IDLE_LOAD))
        return use->load < 0 ? "the GPU's load cannot be read" : "another process is working on the GPU";
    return NULL;
}

json_t *card_use_to_json(const CardUse *use) {
    return fields_to_json(use_fields, use);
}

CardUse card_use_from_json(const json_t *json) {
    CardUse use;
    fields_from_json(use_fields, json, &use);
    return use;
}
