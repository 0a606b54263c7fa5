#include "tests/unit/simulation.h"

#include <stdio.h>

#include "common/util/clock.h"
#include "daemon/persist.h"
#include "daemon/schedule/next_task.h"

enum { STEP_SECONDS = 30 };

static void start(Simulation *simulation, const Stored *stored, uint64_t seed) {
    simulation->rig =
        rig_open(&simulation->config, &(SystemIdentity){.boot = "boot"}, stored, simulation->now);
    simulation->scheduler =
        scheduler_new(simulation->rig, json_object_get(stored->settings, "queued"), seed, simulation->now);
    simulation->queue = notify_queue_new(json_object_get(stored->settings, "outbox"),
                                         &simulation->config.notify, &simulation->rig->log);
}

static void stop(Simulation *simulation) {
    notify_queue_clear(&simulation->queue);
    scheduler_clear(&simulation->scheduler);
    rig_close(simulation->rig);
}

void simulation_open(Simulation *simulation, size_t present) {
    *simulation = (Simulation){.config = config_defaults(),
                               .now = {.wall = SIMULATED_START},
                               .memories = json_object(),
                               .passes = json_object(),
                               .incidents = json_object()};
    for (size_t i = 0; i < SIMULATED_CARDS; i++) {
        SimulatedCard *card = &simulation->cards[i];
        *card = (SimulatedCard){.device = sample_device((char[]){(char)('a' + i), '\0'}, "", ""),
                                .present = i < present,
                                .outcomes = "pp"};
        snprintf(card->device.pci, sizeof card->device.pci, "0000:0%zu:00.0", i + 1);
    }
    start(simulation, &(Stored){0}, 1);
}

void simulation_close(Simulation *simulation) {
    stop(simulation);
    config_clear(&simulation->config);
    json_decref(simulation->memories);
    json_decref(simulation->passes);
    json_decref(simulation->incidents);
    json_decref(simulation->settings);
    json_decref(simulation->recovery);
}

static void save(Simulation *simulation) {
    json_t *changes = persist_take_changes(&simulation->scheduler, &simulation->queue), *incident;
    size_t i;
    json_object_update(simulation->memories, json_object_get(changes, "memories"));
    json_object_update(simulation->passes, json_object_get(changes, "passes"));
    json_array_foreach(json_object_get(changes, "incidents"), i, incident) {
        json_object_set(simulation->incidents, clock_format(json_get_integer(incident, "id", 0)).text,
                        incident);
    }
    if (json_object_get(changes, "settings")) {
        json_decref(simulation->settings);
        simulation->settings = json_incref(json_object_get(changes, "settings"));
    }
    if (json_object_get(changes, "recovery")) {
        json_decref(simulation->recovery);
        simulation->recovery = json_incref(json_object_get(changes, "recovery"));
    }
    json_decref(changes);
    log_lines_clear(&simulation->rig->log);
}

void simulation_restart(Simulation *simulation) {
    save(simulation);
    Rig *rig = simulation->rig;
    Stored stored = {.incidents = json_array(),
                     .last_incident_id = (int64_t)json_object_size(simulation->incidents),
                     .settings = json_incref(simulation->settings)};
    for (size_t i = 0; i < rig->device_count; i++)
        *APPEND(stored.devices, stored.device_count) = (DeviceHistory){
            .known = rig->devices[i].identity,
            .passes = json_incref(json_object_get(simulation->passes, rig->devices[i].identity.device.id)),
            .record = json_incref(json_object_get(simulation->memories, rig->devices[i].identity.device.id))};
    if (simulation->unapplied_run)
        stored.devices->last_run = simulation->unapplied_run;
    simulation->unapplied_run = NULL;
    const char *key;
    json_t *incident;
    json_object_foreach(simulation->incidents, key, incident) {
        if (json_is_true(json_object_get(incident, "open")))
            json_array_append(stored.incidents, incident);
    }
    stop(simulation);
    start(simulation, &stored, random_next(&simulation->random));
    stored_clear(&stored);
}

void simulation_upgrade(Simulation *simulation, const char *version) {
    for (SimulatedCard *card = simulation->cards; card < simulation->cards + SIMULATED_CARDS; card++)
        text_copy_line(card->device.driver_version, sizeof card->device.driver_version, version);
}

RigDevice *simulation_device(const Simulation *simulation, size_t card) {
    return rig_find(simulation->rig, simulation->cards[card].device.id);
}

DeviceSchedule *simulation_schedule(const Simulation *simulation, size_t card) {
    return scheduler_of(&simulation->scheduler, simulation_device(simulation, card));
}

const Incident *simulation_incident(const Simulation *simulation, size_t card) {
    return incident_list_at(simulation->rig->incidents, simulation->cards[card].device.id, 0);
}

void simulation_clear_incidents(Simulation *simulation, size_t card) {
    incident_list_end(simulation->rig->incidents, 0, simulation->cards[card].device.id, "cleared", "reseated",
                      simulation->now.wall);
    rig_judge_incidents(simulation->rig, simulation->now.wall);
    scheduler_start_afresh(&simulation->scheduler, simulation_device(simulation, card), simulation->now);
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
    bool is_rerun = task->kind == TASK_INCIDENT;
    run->profile = task->profile;
    run->seed = task->seed;
    run->details.sharing = (Sharing){.is_known = true, .use_visible = true};
    sensors_add(&run->details.sensors, SENSOR_POWER_LIMIT, card->power_limit_w, 1);
    for (size_t i = run->result_count; is_rerun && i-- > 0;)
        if (!text_equal(run->results[i].check, task->incident.target.check)) {
            result_clear(&run->results[i]);
            run->results[i] = run->results[--run->result_count];
        }
    for (Result *result = run->results; result < run->results + run->result_count; result++) {
        if (result->outcome != OUTCOME_FAIL || result->known_id)
            continue;
        if (is_rerun && task->incident.kind == RERUN_UNOPTIMISED && card->passes_unoptimised)
            result_set(result, OUTCOME_PASS, NULL, NULL, "right");
        else
            json_object_set_new(result->evidence, "output_hash", json_hex(card->wrong_output));
    }
    if (card->bandwidth > 0 && !card->busy && !is_rerun)
        add_bandwidth(run, card->bandwidth);
    run_summarise(run);
    card->reruns += is_rerun;
    card->runs[task->profile] += !is_rerun;
    return run;
}

void simulation_mark_file(const Simulation *simulation, Run *run) {
    for (size_t i = 0; simulation->file_hash && i < run->result_count; i++)
        json_object_set_new(run->results[i].evidence, "file_hash", json_hex(simulation->file_hash));
}

static void discover(Simulation *simulation) {
    Device devices[SIMULATED_CARDS];
    DriverReport driver = {.library = "libacme.so", .state = DRIVER_OK};
    Inventory inventory = {.devices = devices, .drivers = &driver, .driver_count = 1, .complete = true};
    for (size_t i = 0; i < SIMULATED_CARDS; i++)
        if (simulation->cards[i].present)
            devices[inventory.device_count++] = simulation->cards[i].device;
    scheduler_take_inventory(&simulation->scheduler, &inventory, simulation->now.wall);
    scheduler_offer_turns(&simulation->scheduler, simulation->now.monotonic_ns);
}

void simulation_step(Simulation *simulation, int64_t seconds) {
    Scheduler *scheduler = &simulation->scheduler;
    for (size_t i = 0; i < SIMULATED_CARDS; i++) {
        const Task *task =
            simulation_device(simulation, i) ? &simulation_schedule(simulation, i)->task : NULL;
        if (!task || !task->kind)
            continue;
        Run *run = make_run(&simulation->cards[i], task, simulation->now.wall);
        run->id = ++simulation->last_run_id;
        simulation_mark_file(simulation, run);
        task_label_run(task, &run->details);
        scheduler_take_run(scheduler, run, simulation->now);
        run_free(run);
    }
    if (rounds_begin(&scheduler->rounds, simulation->now.monotonic_ns))
        discover(simulation);
    rig_judge_incidents(simulation->rig, simulation->now.wall);
    next_task_prepare(scheduler, simulation->now);
    FOR_EACH_DEVICE(device, simulation->rig) {
        next_task_assign(scheduler, device, random_next(&simulation->random), simulation->now);
    }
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
    return verdict_of_device(simulation->rig, simulation_device(simulation, card), simulation->now.wall);
}

void simulation_assert(const Simulation *simulation, size_t card, State state, const char *reason) {
    Verdict verdict = simulation_verdict(simulation, card);
    assert_contains(verdict.reason, reason);
    assert_string_equal(verdict_state_name(verdict.state), verdict_state_name(state));
}
