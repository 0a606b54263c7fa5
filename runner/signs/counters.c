#include "runner/signs/counters.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/util/json_fields.h"

enum { DAY_SECONDS = 24 * 3600, CORRECTED_IN_A_DAY = 1000, REPLAYS_IN_A_DAY = 10000 };
enum { USUAL_TEMPERATURE_LIMIT = 95, DEGREES_TO_COOL = 5 };
/* Below this load, in percent, a card may slow its link to save power. */
enum { LINK_LOAD = 80 };
enum { RECOVERY_REBOOT = 2 };

static const Field fields[] = {FIELD("read_at", Counters, read_at, TIME),
                               FIELD("day_start", Counters, day_start, TIME),
                               FIELD("corrected_at_day_start", Counters, corrected_at_day_start, REAL),
                               FIELD("replays_at_day_start", Counters, replays_at_day_start, REAL),
                               FIELD("loaded_generation", Counters, loaded_link.generation, INTEGER),
                               FIELD("loaded_width", Counters, loaded_link.width, INTEGER),
                               FIELD("best_generation", Counters, best_link.generation, INTEGER),
                               FIELD("best_width", Counters, best_link.width, INTEGER),
                               FIELD("accepted_generation", Counters, accepted_link.generation, INTEGER),
                               FIELD("accepted_width", Counters, accepted_link.width, INTEGER),
                               {0}};

typedef struct {
    const Counters *before;
    const SensorReadings *now;
    bool is_loaded;
    bool lasted; /* the rule's sign was there at the reading before */
} Change;

/* A sensor that cannot be read this time neither begins a sign nor ends it. */
typedef enum { UNREAD, ABSENT, PRESENT } Finding;

PRINTF_LIKE(3, 4) static Finding found_if(bool is_present, Sign *sign, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sign->message, sizeof sign->message, format, arguments);
    va_end(arguments);
    return is_present ? PRESENT : ABSENT;
}

static bool is_set(const SensorReadings *readings, Sensor sensor) {
    return sensors_get(readings, sensor) > 0;
}

static Finding flag(const Change *change, Sensor sensor, Sign *sign, const char *message) {
    return change->now->has[sensor] ? found_if(is_set(change->now, sensor), sign, "%s", message) : UNREAD;
}

static Finding beyond_repair(const Change *change, Sign *sign) {
    return flag(change, SENSOR_BEYOND_REPAIR, sign,
                "the card cannot repair its memory any more, which is its vendor's rule for a return");
}

static Finding remap_pending(const Change *change, Sign *sign) {
    return flag(change, SENSOR_REMAP_PENDING, sign,
                "the card has found bad memory, and goes on using it until it is reset");
}

static Finding recovery(const Change *change, Sign *sign) {
    int64_t asked = (int64_t)fmin(sensors_get(change->now, SENSOR_RECOVERY_ACTION), INT32_MAX);
    bool is_for_reboot = sign->action == ACTION_REBOOT;
    return change->now->has[SENSOR_RECOVERY_ACTION]
               ? found_if(asked > 0 && (asked == RECOVERY_REBOOT) == is_for_reboot, sign,
                          "the driver asks for %s", is_for_reboot ? "a reboot" : "a reset of the card")
               : UNREAD;
}

static Finding slowdown(const Change *change, Sign *sign) {
    const SensorReadings *now = change->now;
    if (!now->has[SENSOR_HARDWARE_SLOWDOWN])
        return UNREAD;
    if (is_set(now, SENSOR_POWER_BRAKE))
        return found_if(true, sign, "the power supply has applied the card's power brake");
    if (is_set(now, SENSOR_THERMAL_SLOWDOWN))
        return found_if(true, sign, "the card has cut its clocks because it is too hot");
    /* This one also shows for a moment while the clocks change. */
    return found_if(is_set(now, SENSOR_HARDWARE_SLOWDOWN) &&
                        is_set(&change->before->last, SENSOR_HARDWARE_SLOWDOWN),
                    sign, "the card has cut its clocks for heat or power");
}

static Finding heat(const Change *change, Sensor sensor, double limit, Sign *sign, const char *part) {
    double degrees = sensors_get(change->now, sensor);
    return change->now->has[sensor] && limit > 0
               ? found_if(degrees >= limit - (change->lasted ? DEGREES_TO_COOL : 0), sign,
                          "the %s is at %.0f °C, and should stay below %.0f °C", part, degrees, limit)
               : UNREAD;
}

static Finding core_heat(const Change *change, Sign *sign) {
    double limit = sensors_get(change->now, SENSOR_TEMPERATURE_LIMIT);
    return heat(change, SENSOR_TEMPERATURE, limit > 0 ? limit : USUAL_TEMPERATURE_LIMIT, sign, "card");
}

static Finding memory_heat(const Change *change, Sign *sign) {
    return heat(change, SENSOR_MEMORY_TEMPERATURE, sensors_get(change->now, SENSOR_MEMORY_TEMPERATURE_LIMIT),
                sign, "card's memory");
}

/* In a virtual machine the slot is unknown, and may well be narrower than the card. */
static double link_to_expect(const SensorReadings *now, Sensor card, Sensor slot, int64_t best,
                             int64_t accepted) {
    return accepted                           ? (double)accepted
           : now->has[card] && now->has[slot] ? fmin(now->value[card], now->value[slot])
                                              : (double)best;
}

static Finding slow_link(const Change *change, Sign *sign) {
    const SensorReadings *now = change->now;
    const Counters *before = change->before;
    if (!change->is_loaded || !now->has[SENSOR_PCIE_WIDTH] || !now->has[SENSOR_PCIE_GENERATION])
        return UNREAD;
    double width = link_to_expect(now, SENSOR_PCIE_CARD_WIDTH, SENSOR_PCIE_SLOT_WIDTH,
                                  before->best_link.width, before->accepted_link.width),
           generation = link_to_expect(now, SENSOR_PCIE_CARD_GENERATION, SENSOR_PCIE_SLOT_GENERATION,
                                       before->best_link.generation, before->accepted_link.generation);
    return found_if(now->value[SENSOR_PCIE_WIDTH] < width || now->value[SENSOR_PCIE_GENERATION] < generation,
                    sign,
                    "under load its PCIe link is x%.0f of generation %.0f, and should be x%.0f of generation "
                    "%.0f; if it is wired so, 'gpuvet accept --devices' takes that as right",
                    now->value[SENSOR_PCIE_WIDTH], now->value[SENSOR_PCIE_GENERATION], width, generation);
}

static Finding rise(const Change *change, Sensor sensor, double start, int most, Sign *sign,
                    const char *what) {
    double more = sensors_get(change->now, sensor) - start;
    return change->now->has[sensor] && change->before->last.has[sensor]
               ? found_if(more >= most, sign, "the card has counted %.0f %s within a day", more, what)
               : UNREAD;
}

static Finding replays(const Change *change, Sign *sign) {
    return rise(change, SENSOR_PCIE_REPLAYS, change->before->replays_at_day_start, REPLAYS_IN_A_DAY, sign,
                "PCIe replays");
}

static Finding corrected_errors(const Change *change, Sign *sign) {
    return rise(change, SENSOR_ECC_CORRECTED, change->before->corrected_at_day_start, CORRECTED_IN_A_DAY,
                sign, "corrected ECC errors");
}

/* The signs that last. */
static const struct Rule {
    const char *check, *variant;
    SignKind kind;
    Action action;
    Finding (*find)(const Change *change, Sign *sign);
} rules[] = {
    {SIGN_CHECK_REMAP, "failed", SIGN_FAULT, ACTION_REPLACE, beyond_repair},
    {SIGN_CHECK_REMAP, "pending", SIGN_FAULT, ACTION_RESET, remap_pending},
    {"hardware.reset", "reset_required", SIGN_FAULT, ACTION_RESET, recovery},
    {"hardware.reset", "reboot_required", SIGN_FAULT, ACTION_REBOOT, recovery},
    {"hardware.throttle", "slowdown", SIGN_DOUBT, ACTION_CHECK_COOLING, slowdown},
    {"hardware.throttle", "temperature", SIGN_DOUBT, ACTION_CHECK_COOLING, core_heat},
    {"hardware.throttle", "memory_temperature", SIGN_DOUBT, ACTION_CHECK_COOLING, memory_heat},
    {SIGN_CHECK_PCIE, SIGN_VARIANT_LINK, SIGN_DOUBT, ACTION_RESEAT, slow_link},
    {SIGN_CHECK_PCIE, "replays", SIGN_DOUBT, ACTION_RESEAT, replays},
    {SIGN_CHECK_ECC, "corrected", SIGN_DOUBT, ACTION_WAIT, corrected_errors},
};

static bool forget_lasting(Counters *counters, const char *variant) {
    TextList *lasting = &counters->lasting;
    for (size_t i = 0; i < lasting->count; i++)
        if (text_equal(lasting->items[i], variant)) {
            free(lasting->items[i]);
            lasting->items[i] = lasting->items[--lasting->count];
            return true;
        }
    return false;
}

/* True if a fault has ended, which only a reset brings about. */
static bool apply_rule(Counters *counters, const struct Rule *rule, Change change, int64_t at, Signs *signs) {
    Sign sign = {.kind = rule->kind, .action = rule->action, .at = at};
    text_copy_line(sign.check, sizeof sign.check, rule->check);
    text_copy_line(sign.variant, sizeof sign.variant, rule->variant);
    change.lasted = text_list_has(&counters->lasting, rule->variant);
    Finding finding = rule->find(&change, &sign);
    if (finding == UNREAD || (finding == ABSENT && !change.lasted))
        return false;
    sign.course = finding == ABSENT ? SIGN_ENDS : change.lasted ? SIGN_GOES_ON : SIGN_BEGINS;
    *APPEND(signs->items, signs->count) = sign;
    if (sign.course == SIGN_BEGINS)
        text_list_add(&counters->lasting, rule->variant);
    return sign.course == SIGN_ENDS && forget_lasting(counters, rule->variant) && rule->kind == SIGN_FAULT;
}

/* 0 unless both readings have the counter. */
static double difference(const Change *change, Sensor sensor) {
    const SensorReadings *last = &change->before->last;
    return last->has[sensor] && change->now->has[sensor] ? change->now->value[sensor] - last->value[sensor]
                                                         : 0;
}

/* The count since the last reset and the lifetime's are each compared with themselves. Errors since the last
 * reset need another, even if they came before the first reading. */
static void find_uncorrected(const Change *change, int64_t at, Signs *signs) {
    Sensor recent = SENSOR_ECC_UNCORRECTED_SINCE_RESET;
    double more = fmax(difference(change, SENSOR_ECC_UNCORRECTED), change->before->last.has[recent]
                                                                       ? difference(change, recent)
                                                                       : sensors_get(change->now, recent));
    if (more <= 0)
        return;
    Sign *sign = APPEND(signs->items, signs->count);
    *sign = (Sign){SIGN_FAULT, .action = ACTION_RESET, .check = SIGN_CHECK_ECC, .at = at};
    found_if(true, sign, "the card has counted %.0f new uncorrectable ECC error%s", more,
             more > 1 ? "s" : "");
}

static bool has_counted_afresh(const Change *change) {
    return difference(change, SENSOR_ENERGY) < 0 ||
           difference(change, SENSOR_ECC_UNCORRECTED_SINCE_RESET) < 0 ||
           difference(change, SENSOR_ECC_UNCORRECTED) < 0;
}

static void renew_start(double *start, const Change *change, Sensor sensor, bool is_new_day) {
    if (change->now->has[sensor] &&
        (is_new_day || !change->before->last.has[sensor] || change->now->value[sensor] < *start))
        *start = change->now->value[sensor];
}

static void note_link(Counters *counters, const SensorReadings *reading) {
    Link link = {(int64_t)fmin(sensors_get(reading, SENSOR_PCIE_GENERATION), INT32_MAX),
                 (int64_t)fmin(sensors_get(reading, SENSOR_PCIE_WIDTH), INT32_MAX)},
         *best = &counters->best_link;
    if (link.width > 0)
        counters->loaded_link = link;
    *best = (Link){MAX(best->generation, link.generation), MAX(best->width, link.width)};
}

void counters_take(Counters *counters, const SensorReadings *reading, bool is_loaded, int64_t at,
                   Signs *signs) {
    Change change = {counters, reading,
                     .is_loaded = is_loaded || sensors_get(reading, SENSOR_LOAD) >= LINK_LOAD};
    bool was_reset = has_counted_afresh(&change);
    find_uncorrected(&change, at, signs);
    for (const struct Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
        was_reset |= apply_rule(counters, rule, change, at, signs);
    if (was_reset && !is_set(reading, SENSOR_ECC_UNCORRECTED_SINCE_RESET))
        *APPEND(signs->items, signs->count) = (Sign){SIGN_RESET, .action = ACTION_RESET, .at = at};

    bool is_new_day = llabs(at - counters->day_start) >= DAY_SECONDS;
    counters->day_start = is_new_day ? at : counters->day_start;
    renew_start(&counters->corrected_at_day_start, &change, SENSOR_ECC_CORRECTED, is_new_day);
    renew_start(&counters->replays_at_day_start, &change, SENSOR_PCIE_REPLAYS, is_new_day);
    if (change.is_loaded)
        note_link(counters, reading);
    sensors_update(&counters->last, reading);
    for (Sensor sensor = 0; sensor < SENSOR_COUNT; sensor++)
        counters->read_at = reading->has[sensor] ? at : counters->read_at;
}

/* A worker that crashes has read the card only as it began. If the card has been read since, a lower count is
 * just older, and no sign of a reset. */
void counters_take_run(Counters *counters, const Run *run, bool is_loaded, Signs *signs) {
    static const Sensor lowered_by_reset[] = {
        SENSOR_ENERGY,       SENSOR_ECC_CORRECTED, SENSOR_ECC_UNCORRECTED, SENSOR_ECC_UNCORRECTED_SINCE_RESET,
        SENSOR_PCIE_REPLAYS, SENSOR_REMAP_PENDING, SENSOR_BEYOND_REPAIR,   SENSOR_RECOVERY_ACTION};
    SensorReadings reading = run->details.sensors;
    for (size_t i = 0; counters->read_at >= run->started && i < COUNT_OF(lowered_by_reset); i++) {
        Sensor sensor = lowered_by_reset[i];
        reading.has[sensor] &= reading.value[sensor] >= sensors_get(&counters->last, sensor);
    }
    counters_take(counters, &reading, is_loaded, run->finished, signs);
}

PRINTF_LIKE(2, 3) static void add_notice(TextList *notices, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *APPEND(notices->items, notices->count) = xvasprintf(format, arguments);
    va_end(arguments);
}

void counters_add_notices(const Counters *counters, TextList *notices) {
    const SensorReadings *last = &counters->last;
    if (is_set(last, SENSOR_ECC_UNCORRECTED))
        add_notice(notices, "uncorrectable ECC errors that the card has counted in all: %.0f",
                   last->value[SENSOR_ECC_UNCORRECTED]);
    if (sensors_get(last, SENSOR_ECC_CORRECTED) >= CORRECTED_IN_A_DAY)
        add_notice(notices, "corrected ECC errors that the card has counted in all: %.0f",
                   last->value[SENSOR_ECC_CORRECTED]);
    if (is_set(last, SENSOR_REMAPPED))
        add_notice(notices, "rows or pages of memory that the card has taken out of use: %.0f",
                   last->value[SENSOR_REMAPPED]);
    if (counters->best_link.width && !counters->accepted_link.width && !last->has[SENSOR_PCIE_SLOT_WIDTH] &&
        (double)counters->best_link.width < sensors_get(last, SENSOR_PCIE_CARD_WIDTH))
        add_notice(notices,
                   "its PCIe link has never been wider than x%" PRId64
                   ", and the card can do x%.0f; what its slot can do is unknown",
                   counters->best_link.width, last->value[SENSOR_PCIE_CARD_WIDTH]);
}

bool counters_accept_link(Counters *counters, bool undo) {
    if (undo ? !counters->accepted_link.width : !forget_lasting(counters, SIGN_VARIANT_LINK))
        return false;
    counters->accepted_link = undo ? (Link){0} : counters->loaded_link;
    return true;
}

void counters_clear(Counters *counters) {
    text_list_clear(&counters->lasting);
    *counters = (Counters){0};
}

json_t *counters_to_json(const Counters *counters) {
    json_t *json = fields_to_json(fields, counters);
    json_object_update_new(json, json_pack("{so so}", "last", sensors_to_json(&counters->last), "lasting",
                                           json_text_list(&counters->lasting)));
    return json;
}

Counters counters_from_json(const json_t *json) {
    Counters counters = {.lasting = json_get_text_list(json, "lasting")};
    fields_from_json(fields, json, &counters);
    sensors_update_from_json(&counters.last, json_object_get(json, "last"));
    return counters;
}
