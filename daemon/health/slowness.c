#include "daemon/health/slowness.h"

#include <stdlib.h>

Action slowness_find(const Rig *rig, const RigDevice *device, Text *words) {
    const RecentSpeeds *speeds = &device->record.speeds;
    char *decline = baselines_slowness(&device->record.baselines);
    if (decline) {
        text_add(words, decline);
        speed_explain(&speeds->best.sensors, NULL, words);
        free(decline);
        return ACTION_CHECK_COOLING;
    }
    const CardSpeeds **siblings = xcalloc(rig->device_count, sizeof(CardSpeeds *));
    size_t count = 0;
    FOR_EACH_DEVICE(other, rig) {
        if (other != device && rig_is_testable(other) &&
            speed_is_comparable(&other->identity.device, &device->identity.device))
            siblings[count++] = &other->record.speeds.best;
    }
    Action action =
        speed_find_shortfalls(&speeds->best, (SpeedPeers){siblings, count, "a like card's", LIKE_CARD_SHARE},
                              speeds->accepted, words);
    free(siblings);
    return action;
}
