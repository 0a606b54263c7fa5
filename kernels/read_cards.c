#include "kernels/read_cards.h"

#include <stdlib.h>

#include "kernels/harness/events.h"
#include "kernels/sensors/card.h"
#include "kernels/sensors/other_users.h"

static void send_reading(CardReader *card) {
    CardUsage usage = card_use(card);
    OtherUsers others = other_users_new(card->traits, SHARE_NEVER);
    CardUse use = {.is_known =
                       usage.processes != UNKNOWN || usage.used_memory != UNKNOWN || usage.load != UNKNOWN,
                   .in_use = other_users_sample_before(&others, &usage) != USE_NONE,
                   .exclusive = card->traits.exclusive,
                   .free_memory = card_free_memory(card),
                   .load = usage.load};
    SensorReadings sensors = card_sensors(card);
    events_send("reading", json_pack("{ss so so}", "device", card->device.id, "use", card_use_to_json(&use),
                                     "sensors", sensors_to_json(&sensors)));
}

void read_cards(const json_t *devices) {
    size_t count = json_array_size(devices);
    /* All stay open until the end, so that NVML starts only once. */
    CardReader *cards = xcalloc(count, sizeof *cards);
    for (size_t i = 0; i < count; i++) {
        Device device;
        if (device_from_json(json_array_get(devices, i), &device) && !card_is_asleep(&device)) {
            card_open(&cards[i], &device);
            send_reading(&cards[i]);
        }
    }
    events_send("read_all", json_object());
    for (size_t i = 0; i < count; i++)
        card_close(&cards[i]);
    free(cards);
}
