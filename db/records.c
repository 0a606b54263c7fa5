#include "db/records.h"

#include <stdlib.h>

void stored_clear(Stored *stored) {
    for (size_t i = 0; i < stored->device_count; i++) {
        run_free(stored->devices[i].last_run);
        json_decref(stored->devices[i].memory);
    }
    free(stored->devices);
    json_decref(stored->incidents);
    json_decref(stored->settings);
    free(stored->set_aside);
    *stored = (Stored){0};
}

bool stored_run_is_rerun(const Run *run) {
    return text_equal(json_get_text(run->details, "cause"), "rerun");
}

bool stored_run_is_whole(const Run *run) {
    return !stored_run_is_rerun(run) && run->outcome != OUTCOME_BUSY &&
           !json_object_get(run->details, "partial") && !json_object_get(run->details, "interrupted");
}

bool stored_run_is_unoptimised(const Run *run) {
    return text_equal(json_get_text(run->details, "step"), "unoptimised");
}
