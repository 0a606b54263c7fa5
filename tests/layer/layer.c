#include "tests/layer/layer.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/model/protocol.h"

const cl_icd_dispatch *driver;

static bool fires_at(const char *deed, const char *place, const char *subject) {
    char fault[64];
    snprintf(fault, sizeof fault, "%s%s", deed, place);
    return plan_fires(fault, subject);
}

void misbehave(const char *place, const char *subject) {
    if (fires_at("hang", place, subject))
        for (;;)
            pause();
    if (fires_at("crash", place, subject)) {
        fputs("driver: about to crash\n", stderr);
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    if (fires_at("killed", place, subject))
        raise(SIGKILL);
    if (fires_at("exit", place, subject))
        _exit(0);
    if (fires_at("garble", place, subject))
        dprintf(PROTOCOL_FD, "{\"event\": \xff\x1b[2J<b>\n");
    if (fires_at("flood", place, subject))
        while (dprintf(PROTOCOL_FD, "%4096s", "x") > 0)
            continue;
    if (fires_at("chatter", place, subject))
        for (int line = 0; line < 2000; line++) {
            dprintf(STDOUT_FILENO, "{\"event\": \"check_done\"} %100d\n", line);
            dprintf(STDERR_FILENO, "warning: \xfe %100d\n", line);
        }
}

KernelName name_of(cl_kernel kernel) {
    KernelName name = {""};
    driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name.text, name.text, NULL);
    return name;
}

cl_int give_info(const void *value, size_t size, size_t room, void *out, size_t *size_out) {
    if (out && room < size)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, value, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    return give_info(&version, sizeof version, param_value_size, param_value, param_value_size_ret);
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                   const cl_icd_dispatch **layer_dispatch_ret) {
    static cl_icd_dispatch calls;
    if (!plan_load())
        return CL_INVALID_VALUE;
    driver = target_dispatch;
    disguise_install(&calls);
    source_faults_install(&calls);
    launch_faults_install(&calls);
    argument_faults_install(&calls);
    transfer_faults_install(&calls);
    rectangle_faults_install(&calls);
    mapping_faults_install(&calls);
    memory_faults_install(&calls);
    timing_faults_install(&calls);
    image_faults_install(&calls);
    svm_faults_install(&calls);
    event_faults_install(&calls);
    binary_faults_install(&calls);
    cl_uint own_entries = sizeof calls / sizeof(void *);
    *num_entries_ret = num_entries < own_entries ? num_entries : own_entries;
    *layer_dispatch_ret = &calls;
    return CL_SUCCESS;
}
