#include "kernels/card/readings.h"

void sensors_add(json_t *sensors, const char *name, int64_t reading, int64_t divisor) {
    if (reading < 0 || json_object_get(sensors, name))
        return;
    json_object_set_new(sensors, name,
                        reading % divisor ? json_real((double)reading / (double)divisor)
                                          : json_integer(reading / divisor));
}
