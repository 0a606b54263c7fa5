#include "cli/untested.h"

bool untested_from_run(const Run *run, Untested *untested) {
    Outcome outcome = run->counts.outcomes[OUTCOME_BUSY] ? OUTCOME_BUSY : OUTCOME_SKIP;
    if (outcome == OUTCOME_SKIP && run_tested_anything(run))
        return false;
    *untested =
        (Untested){&run->device, outcome == OUTCOME_BUSY ? "busy" : "skipped", run->details.interrupted};
    if (!*untested->cause)
        untested->cause = run_first_message(run, outcome, "");
    return true;
}

Untested untested_from_unlisted(const UnlistedGpu *card) {
    return (Untested){&card->device, "unlisted", card->cause};
}

char *untested_describe(const Untested *untested) {
    const Device *device = untested->device;
    return xasprintf("%s, %s, was not tested (%s): %s", device->name, device_label(device).text,
                     untested->reason, untested->cause);
}

json_t *untested_to_json(const Untested *untested) {
    json_t *json = device_to_brief_json(untested->device);
    json_object_update_new(
        json, json_pack("{ss so}", "reason", untested->reason, "cause", json_text(untested->cause)));
    return json;
}
