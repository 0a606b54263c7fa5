/* A gpuvet-worker with no driver: it lists made-up cards, and answers each check with the sample's result.
 * $STAND_IN_CARDS says how many cards there are. A run hangs while the file $STAND_IN_HANG exists. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "bench/history.d/sample.h"
#include "common/model/protocol.h"

static FILE *events;

static void say(const char *name, json_t *event) {
    json_object_set_new(event, "event", json_string(name));
    char *line = json_to_line(event);
    fprintf(events, "%s\n", line);
    free(line);
    json_decref(event);
}

static const char *check_at(size_t index) {
    return json_get_text(json_array_get(sample_results(), index), "check");
}

static unsigned card_count(void) {
    const char *count = getenv("STAND_IN_CARDS");
    return count ? (unsigned)strtoul(count, NULL, 10) : SAMPLE_RIG_SIZE;
}

static void list_checks(void) {
    json_t *checks = json_array();
    for (size_t i = 0; check_at(i); i++)
        json_array_append_new(checks, json_pack("{ss ss% s[ss]}", "name", check_at(i), "family", check_at(i),
                                                strcspn(check_at(i), "."), "profiles", "quick", "deep"));
    say("checks", json_pack("{ss so}", "version", PACKAGE_VERSION, "checks", checks));
}

static void list_devices(void) {
    json_t *devices = json_array();
    for (unsigned card = 0; card < card_count(); card++) {
        Device device = sample_device(card);
        json_array_append_new(devices, device_to_json(&device));
    }
    say("devices", json_pack("{so}", "devices", devices));
}

static void run_check(const char *check, Random *random) {
    say("phase", json_pack("{ss ss}", "check", check, "phase", PHASE_LAUNCH));
    const char *hang = getenv("STAND_IN_HANG");
    if (hang && access(hang, F_OK) == 0) {
        fflush(events);
        pause();
    }
    size_t index = 0;
    while (check_at(index) && !text_equal(check_at(index), check))
        index++;
    Result result = sample_result(index, random);
    json_t *json = result_to_json(&result);
    /* It is for the daemon to say what is known. */
    json_object_del(json, "known");
    say("variant", json);
    say("check_done", json_pack("{ss}", "check", check));
    result_clear(&result);
}

static void run(void) {
    json_t *request = json_loadf(stdin, 0, NULL), *checks = json_object_get(request, "checks");
    Device device;
    device_from_json(json_object_get(request, "device"), &device);
    say("opened", device_to_json(&device));
    Random random = {random_fresh_seed()};
    for (size_t i = 0; i < json_array_size(checks); i++)
        run_check(json_string_value(json_array_get(checks, i)), &random);
    json_decref(request);
}

int main(int argc, char **argv) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    events = fdopen(PROTOCOL_FD, "w");
    if (!events || argc < 2) {
        fputs("history-stand-in: only gpuvetd starts this, as its gpuvet-worker\n", stderr);
        return 2;
    }
    if (text_equal(argv[1], "checks"))
        list_checks();
    else if (text_equal(argv[1], "devices"))
        list_devices();
    else if (text_equal(argv[1], "read"))
        say("read_all", json_object());
    else
        run();
    return fclose(events) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
