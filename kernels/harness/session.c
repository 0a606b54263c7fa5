#include "kernels/harness/session.h"

#include <sys/param.h>

#include "common/model/protocol.h"
#include "kernels/harness/cl_devices.h"
#include "kernels/harness/image_formats.h"

enum { MIN_GUARD_SIZE = 4096 };

static bool find_device(Session *session, const char *key, ClError *cl_error) {
    ClDeviceList list;
    if (cl_devices_list(&list, cl_error))
        for (size_t i = 0; i < list.count; i++)
            if (text_equal(device_strongest_key(&list.records[i]), key)) {
                session->device = list.records[i];
                session->handle = list.handles[i];
            }
    cl_devices_clear(&list);
    return cl_succeeded(cl_error, "clGetDeviceIDs", session->handle ? CL_SUCCESS : CL_DEVICE_NOT_FOUND);
}

static bool create_queue(Session *session, ClError *cl_error) {
    cl_platform_id platform;
    cl_uint alignment_bits;
    if (!CALL(cl_error, clGetDeviceInfo, session->handle, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
              &platform, NULL) ||
        !CALL(cl_error, clGetDeviceInfo, session->handle, CL_DEVICE_MEM_BASE_ADDR_ALIGN,
              sizeof alignment_bits, &alignment_bits, NULL))
        return false;
    session->guard_size = MAX(MIN_GUARD_SIZE, alignment_bits / 8);

    cl_int code;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    session->context = clCreateContext(properties, 1, &session->handle, NULL, NULL, &code);
    if (!cl_succeeded(cl_error, "clCreateContext", code))
        return false;
    session->queue =
        clCreateCommandQueue(session->context, session->handle, CL_QUEUE_PROFILING_ENABLE, &code);
    /* A driver without timers can still be checked. */
    if (code == CL_INVALID_QUEUE_PROPERTIES)
        session->queue = clCreateCommandQueue(session->context, session->handle, 0, &code);
    return cl_succeeded(cl_error, "clCreateCommandQueue", code);
}

bool session_open(Session *session, const char *key, Result *failure) {
    *session = (Session){0};
    ClError cl_error = {0};
    if (find_device(session, key, &cl_error) && create_queue(session, &cl_error)) {
        image_formats_ask(session->context, &session->device);
        return true;
    }
    if (cl_error.code == CL_DEVICE_NOT_AVAILABLE)
        result_set(failure, OUTCOME_BUSY, PHASE_OPEN, NULL, "the device is held by another process");
    else
        cl_error_to_result(&cl_error, PHASE_OPEN, failure);
    session_close(session);
    return false;
}

void session_close(Session *session) {
    if (session->queue)
        clReleaseCommandQueue(session->queue);
    if (session->context)
        clReleaseContext(session->context);
    *session = (Session){0};
}
