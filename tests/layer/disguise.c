/* Makes a CPU's driver list other devices than it has, and plants faults in listing and opening them. */
#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/layer/layer.h"

enum { MAX_DEVICES = 32, PCI_BUS_INFO = 0x410f, NV_CAPABILITY_MAJOR = 0x4000 };

static cl_device_id listed[MAX_DEVICES];
static cl_uint listed_count;
const char *disguise_opened_pci;

static size_t number_of(cl_device_id device) {
    size_t number = 0;
    while (number < listed_count && listed[number] != device)
        number++;
    return number;
}

static cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                             cl_device_id *devices, cl_uint *count) {
    misbehave("_listing", NULL);
    if (plan_fires("no_devices", NULL))
        return CL_DEVICE_NOT_FOUND;
    if (plan_fires("refused_listing", NULL))
        return CL_OUT_OF_HOST_MEMORY;
    cl_int code = driver->clGetDeviceIDs(platform, type, MAX_DEVICES, listed, &listed_count);
    if (code != CL_SUCCESS)
        return code;
    if (plan_device_count() && plan_device_count() < listed_count)
        listed_count = (cl_uint)plan_device_count();
    for (cl_uint i = 0; devices && i < room && i < listed_count; i++)
        devices[i] = listed[i];
    if (count)
        *count = listed_count;
    return CL_SUCCESS;
}

/* Reads hexadecimal numbers of at most `digits` digits, whatever stands between them. */
static void read_hex(const char *text, size_t digits, cl_uint *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char part[9] = "";
        text += strspn(text, "-:.");
        for (size_t length = 0; length < digits && *text && !strchr("-:.", *text); length++)
            part[length] = *text++;
        numbers[i] = (cl_uint)strtoul(part, NULL, 16);
    }
}

static cl_int get_extensions(cl_device_id device, size_t room, void *out, size_t *size_out) {
    char own[8192] = "", all[sizeof own + 128];
    driver->clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof own, own, NULL);
    snprintf(all, sizeof all, "%s%s%s%s", own,
             plan_device_setting(number_of(device), "capability") ? " cl_nv_device_attribute_query" : "",
             plan_device_setting(number_of(device), "uuid") ? " cl_khr_device_uuid" : "",
             plan_device_setting(number_of(device), "pci") ? " cl_khr_pci_bus_info" : "");
    return give_info(all, strlen(all) + 1, room, out, size_out);
}

static const char *key_of(cl_device_info name) {
    static const struct {
        cl_device_info name;
        const char *key;
    } keys[] = {{CL_DEVICE_NAME, "name"},
                {CL_DRIVER_VERSION, "driver"},
                {CL_DEVICE_TYPE, "type"},
                {CL_DEVICE_UUID_KHR, "uuid"},
                {PCI_BUS_INFO, "pci"},
                {NV_CAPABILITY_MAJOR, "capability"},
                {CL_DEVICE_ADDRESS_BITS, "addressBits"},
                {CL_DEVICE_MAX_COMPUTE_UNITS, "computeUnits"},
                {CL_DEVICE_HOST_UNIFIED_MEMORY, "ownMemory"},
                {CL_DEVICE_MAX_WORK_GROUP_SIZE, "groupLimit"},
                {CL_DEVICE_GLOBAL_MEM_SIZE, "memory"},
                {CL_DEVICE_MAX_MEM_ALLOC_SIZE, "allocationLimit"}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i].name == name)
            return keys[i].key;
    return "";
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void *out,
                              size_t *size_out) {
    if (name == CL_DEVICE_EXTENSIONS)
        return get_extensions(device, room, out, size_out);
    /* PoCL numbers the vendor ids of its instances, but identical cards share one. */
    if (name == CL_DEVICE_VENDOR_ID && plan_device_count())
        return give_info(&(cl_uint){0x10de}, sizeof(cl_uint), room, out, size_out);
    const char *value = plan_device_setting(number_of(device), key_of(name));
    if (!value)
        return driver->clGetDeviceInfo(device, name, room, out, size_out);

    cl_uint numbers[CL_UUID_SIZE_KHR];
    cl_uchar uuid[CL_UUID_SIZE_KHR];
    switch (name) {
    case CL_DEVICE_TYPE:
        return give_info(
            &(cl_device_type){strcmp(value, "gpu") == 0 ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU},
            sizeof(cl_device_type), room, out, size_out);
    case CL_DEVICE_UUID_KHR:
        read_hex(value, 2, numbers, CL_UUID_SIZE_KHR);
        for (size_t i = 0; i < sizeof uuid; i++)
            uuid[i] = (cl_uchar)numbers[i];
        return give_info(uuid, sizeof uuid, room, out, size_out);
    case PCI_BUS_INFO:
        read_hex(value, 8, numbers, 4);
        return give_info(numbers, 4 * sizeof *numbers, room, out, size_out);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return give_info(&(cl_bool){CL_FALSE}, sizeof(cl_bool), room, out, size_out);
    case NV_CAPABILITY_MAJOR:
    case CL_DEVICE_ADDRESS_BITS:
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return give_info(&(cl_uint){(cl_uint)strtoul(value, NULL, 10)}, sizeof(cl_uint), room, out, size_out);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return give_info(&(cl_ulong){strtoull(value, NULL, 10)}, sizeof(cl_ulong), room, out, size_out);
    default:
        return give_info(value, strlen(value) + 1, room, out, size_out);
    }
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void *out,
                                size_t *size_out) {
    const char *value = name == CL_PLATFORM_NAME ? plan_device_setting(0, "platform") : NULL;
    return value ? give_info(value, strlen(value) + 1, room, out, size_out)
                 : driver->clGetPlatformInfo(platform, name, room, out, size_out);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *code) {
    plan_select_device(number_of(devices[0]));
    plan_fires("note_opening", NULL);
    misbehave("_opening", NULL);
    *code = plan_fires("refused_opening", NULL)  ? CL_OUT_OF_RESOURCES
            : plan_fires("held_elsewhere", NULL) ? CL_DEVICE_NOT_AVAILABLE
            : plan_fires("locked_out", NULL)     ? CL_INVALID_DEVICE
                                                 : CL_SUCCESS;
    if (*code == CL_SUCCESS)
        disguise_opened_pci = plan_device_setting(number_of(devices[0]), "pci");
    return *code == CL_SUCCESS ? driver->clCreateContext(properties, count, devices, notify, data, code)
                               : NULL;
}

void disguise_install(cl_icd_dispatch *calls) {
    calls->clGetDeviceIDs = get_device_ids;
    calls->clGetDeviceInfo = get_device_info;
    calls->clGetPlatformInfo = get_platform_info;
    calls->clCreateContext = create_context;
}
