#include "db/records.h"

#include <stdlib.h>

void stored_clear(Stored *stored) {
    for (size_t i = 0; i < stored->device_count; i++) {
        run_free(stored->devices[i].last_run);
        json_decref(stored->devices[i].record);
        json_decref(stored->devices[i].passes);
    }
    free(stored->devices);
    json_decref(stored->incidents);
    json_decref(stored->settings);
    free(stored->set_aside);
    *stored = (Stored){0};
}
