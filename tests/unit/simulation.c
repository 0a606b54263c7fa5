#include "tests/unit/simulation.h"

#include <stdio.h>

#include "common/util/clock.h"
#include "daemon/dispatch.h"
#include "daemon/errand.h"
#include "daemon/ledger.h"

enum { STEP_SECONDS = 30 };

void simulation_open(Simulation *simulation, size_t present) {
    *simulation = (Simulation){.config = config_defaults(),
                               .now = {0, SIMULATED_START},
                               .memories = json_object(),
                               .incidents = json_object()};
    for (size_t i = 0; i < SIMULATED_CARDS; i++) {
        SimulatedCard *card = &simulation->cards[i];
        *card = (SimulatedCard){.device = sample_device((char[]){(char)('a' + i), '\0'}, "", ""),
                                .present = i < present,
                                .outcomes = "pp"};
        snprintf(card->device.pci, sizeof card->device.pci, "0000:0%zu:00.0", i + 1);
    }
    simulation->rig = rig_new(&simulation->config, &(Stored){0}, 1, simulation->now);
}

void simulation_close(Simulation *simulation) {
    rig_clear(&simulation->rig);
    config_clear(&simulation->config);
    json_decref(simulation->memories);
    json_decref(simulation->incidents);
    json_decref(simulation->settings);
}

static void save(Simulation *simulation) {
    json_t *changes = ledger_collect(&simulation->rig), *incident;
    size_t i;
    json_object_update(simulation->memories, json_object_get(changes, "memories"));
    json_array_foreach(json_object_get(changes, "incidents"), i, incident) {
        json_object_set(simulation->incidents, clock_format(json_get_integer(incident, "id", 0)).text,
                        incident);
    }
    if (json_object_get(changes, "settings")) {
        json_decref(simulation->settings);
        simulation->settings = json_incref(json_object_get(changes, "settings"));
    }
    json_decref(changes);
    text_list_clear(&simulation->rig.journal.news);
}

void simulation_restart(Simulation *simulation) {
    save(simulation);
    Rig *rig = &simulation->rig;
    Stored stored = {.incidents = json_array(),
                     .last_incident_id = rig->journal.last_incident_id,
                     .settings = json_incref(simulation->settings)};
    for (size_t i = 0; i < rig->device_count; i++)
        *APPEND(stored.devices, stored.device_count) = (DeviceHistory){
            .sighting = rig->devices[i].sighting,
            .memory = json_incref(json_object_get(simulation->memories, rig->devices[i].sighting.device.id))};
    const char *key;
    json_t *incident;
    json_object_foreach(simulation->incidents, key, incident) {
        if (json_is_true(json_object_get(incident, "open")))
            json_array_append(stored.incidents, incident);
    }
    rig_clear(rig);
    *rig = rig_new(&simulation->config, &stored, random_next(&simulation->random), simulation->now);
}

RigDevice *simulation_device(const Simulation *simulation, size_t card) {
    return rig_find(&simulation->rig, simulation->cards[card].device.id);
}

static void add_bandwidth(Run *run, double bandwidth) {
    Result *result = APPEND(run->results, run->result_count);
    *result = result_new("throughput.memory_bandwidth", NULL);
    result_set(result, OUTCOME_PASS, NULL, NULL, "right");
    result_set_metric(result, "read_bandwidth", bandwidth, "GB/s");
}

static Run *make_run(SimulatedCard *card, const Task *task, int64_t now) {
    const char *outcomes =
        task->profile == PROFILE_DEEP && card->deep_outcomes ? card->deep_outcomes : card->outcomes;
    Run *run = sample_run(&card->device, card->busy ? "bb" : outcomes, now);
    run->profile = task->profile;
    run->seed = task->seed;
    run->details.sharing = (Sharing){.is_known = true, .use_visible = true};
    sensors_add(&run->details.sensors, SENSOR_POWER_LIMIT, card->power_limit_w, 1);
    for (size_t i = run->result_count; task->incident && i-- > 0;)
        if (!text_equal(run->results[i].check, task->check)) {
            result_clear(&run->results[i]);
            run->results[i] = run->results[--run->result_count];
        }
    if (card->bandwidth > 0 && !card->busy && !task->incident)
        add_bandwidth(run, card->bandwidth);
    run_summarise(run);
    card->reruns += task->incident != 0;
    card->runs[task->profile] += !task->incident;
    return run;
}

static void survey(Simulation *simulation) {
    Rig *rig = &simulation->rig;
    Device devices[SIMULATED_CARDS];
    DriverReport driver = {.library = "libacme.so", .state = DRIVER_OK};
    Inventory inventory = {.devices = devices, .drivers = &driver, .driver_count = 1, .complete = true};
    for (size_t i = 0; i < SIMULATED_CARDS; i++)
        if (simulation->cards[i].present)
            devices[inventory.device_count++] = simulation->cards[i].device;
    rig_apply_survey(rig, &inventory, simulation->now.wall);
    for (RigDevice *device = rig->devices; device < rig->devices + rig->device_count; device++)
        if (rig_is_testable(device))
            schedule_offer_turn(&rig->schedule, &device->turn, device->place, simulation->now.monotonic_ns);
}

void simulation_step(Simulation *simulation, int64_t seconds) {
    Rig *rig = &simulation->rig;
    for (size_t i = 0; i < SIMULATED_CARDS; i++) {
        const RigDevice *device = simulation_device(simulation, i);
        if (!device || !device->task.kind)
            continue;
        Run *run = make_run(&simulation->cards[i], &device->task, simulation->now.wall);
        run->id = ++simulation->last_run_id;
        errand_label(device, run);
        rig_apply_run(rig, run, simulation->now);
    }
    if (schedule_begin_round(&rig->schedule, simulation->now.monotonic_ns))
        survey(simulation);
    dispatch_settle(rig, simulation->now);
    for (size_t i = 0; i < rig->device_count; i++)
        dispatch_assign(rig, &rig->devices[i], random_next(&simulation->random), simulation->now);
    save(simulation);
    simulation->now.wall += seconds;
    simulation->now.monotonic_ns += seconds * NS_PER_SECOND;
}

void simulation_run_for(Simulation *simulation, int64_t seconds) {
    for (; seconds > 0; seconds -= STEP_SECONDS)
        simulation_step(simulation, STEP_SECONDS);
}

void simulation_run_quick(Simulation *simulation, size_t card, size_t runs) {
    const size_t *made = &simulation->cards[card].runs[PROFILE_QUICK], wanted = *made + runs;
    for (int64_t end = simulation->now.wall + 100 * (int64_t)runs * SIMULATED_INTERVAL; *made < wanted;) {
        assert_true(simulation->now.wall < end);
        simulation_step(simulation, STEP_SECONDS);
    }
}

Verdict simulation_verdict(const Simulation *simulation, size_t card) {
    return standing_of_device(&simulation->rig, simulation_device(simulation, card), simulation->now.wall);
}

void simulation_assert(const Simulation *simulation, size_t card, State state, const char *reason) {
    Verdict verdict = simulation_verdict(simulation, card);
    assert_contains(verdict.reason, reason);
    assert_string_equal(verdict_state_name(verdict.state), verdict_state_name(state));
}
