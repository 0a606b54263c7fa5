/* gpuvet-worker: the only program that loads a driver. The runner starts it; people do not. */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/util/log.h"
#include "kernels/checks/catalogue.h"
#include "kernels/fuzzer/campaign.h"
#include "kernels/harness/cl_devices.h"
#include "kernels/harness/events.h"
#include "kernels/harness/printf_capture.h"
#include "kernels/harness/run_checks.h"
#include "kernels/read_cards.h"
#include "kernels/request_reader.h"
#include "kernels/sensors/identity.h"
#include "kernels/shrink/evidence_worker.h"

enum { EXIT_USAGE = 2 };
/* On a busy rig this gets a tenth of a core. At 19 it would starve, and its checks would time out. */
enum { NICENESS = 10 };

static int list_checks(void) {
    events_send("checks", json_pack("{ss so}", "version", PACKAGE_VERSION, "checks", catalogue_to_json()));
    return EXIT_SUCCESS;
}

static int list_devices(void) {
    ClDeviceList list;
    ClError cl_error = {0};
    json_t *devices = json_array(), *error = json_null();
    if (!cl_devices_list(&list, &cl_error))
        error = json_sprintf("%s returned %s", cl_error.call, cl_error_code_name(cl_error.code).text);
    else
        identity_read(list.records, list.count);
    for (size_t i = 0; !cl_error.call && i < list.count; i++)
        json_array_append_new(devices, device_to_json(&list.records[i]));
    /* The ICD loader silently ignores a library that it cannot load, so ask the dynamic linker why. */
    const char *library = getenv("OCL_ICD_FILENAMES");
    if (!cl_error.call && !list.platform_count && library && !dlopen(library, RTLD_LAZY))
        error = json_text(dlerror());
    events_send("devices", json_pack("{so so}", "devices", devices, "error", error));
    cl_devices_clear(&list);
    return EXIT_SUCCESS;
}

static int serve_reading(void) {
    json_t *devices = json_loadf(stdin, 0, NULL);
    read_cards(devices);
    json_decref(devices);
    return EXIT_SUCCESS;
}

static int serve_request(void) {
    json_t *json = json_loadf(stdin, 0, NULL);
    WorkerRequest request = {0};
    Device device;
    Problem problem;
    bool valid = request_read(json, &request, &device, &problem);
    if (valid && request.profile == PROFILE_FUZZ)
        campaign_run(&request, &device);
    else if (valid && request.evidence)
        evidence_worker_run(&request, &device);
    else if (valid)
        run_checks(&request, &device);
    else
        log_error("%s", problem.text);
    request_clear(&request);
    json_decref(json);
    return valid ? EXIT_SUCCESS : EXIT_USAGE;
}

/* The rig's real work comes first, and nothing of a worker outlives its runner. */
static void become_unobtrusive(void) {
    setpriority(PRIO_PROCESS, 0, MAX(NICENESS, getpriority(PRIO_PROCESS, 0)));
    /* A limit of 0 does not stop cores that go to a pipe, as with systemd-coredump. A limit of 1 does. */
    if (setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1}) < 0)
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static int dispatch(int argc, char **argv) {
    if (argc == 2 && text_equal(argv[1], "checks"))
        return list_checks();
    if (argc == 2 && text_equal(argv[1], "devices"))
        return list_devices();
    if (argc == 2 && text_equal(argv[1], "read"))
        return serve_reading();
    if (argc == 2 && text_equal(argv[1], "run"))
        return serve_request();
    log_error("usage: gpuvet-worker checks | devices | read <DEVICES | run <REQUEST");
    return EXIT_USAGE;
}

int main(int argc, char **argv) {
    if (!events_open()) {
        log_error("this program is started by gpuvet and gpuvetd; try 'gpuvet run'");
        return EXIT_USAGE;
    }
    become_unobtrusive();
    if (!printf_capture_open()) {
        log_error("cannot capture the output of kernels: %s", strerror(errno));
        return EXIT_FAILURE;
    }
    /* Skip the exit handlers: drivers hang and crash in them, and ending the process frees
     * everything anyway. */
    _exit(dispatch(argc, argv));
}
