#include "kernels/harness/cl_devices.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/case/check_file.h"
#include "common/case/type.h"
#include "kernels/sensors/device_keys.h"
#include "kernels/sensors/kfd.h"

/* From cl_nv_device_attribute_query and cl_amd_device_attribute_query; not every header has them. */
enum { NV_PCI_BUS = 0x4008, NV_PCI_SLOT = 0x4009, NV_PCI_DOMAIN = 0x400a };
enum { NV_CAPABILITY_MAJOR = 0x4000, NV_CAPABILITY_MINOR = 0x4001, INTEL_SUB_GROUP_SIZES = 0x4108 };
enum { AMD_TOPOLOGY = 0x4037, AMD_BOARD_NAME = 0x4038, KHR_PCI_BUS_INFO = 0x410f };
enum { MAX_DEVICES = 256, MAX_PLATFORMS = 16, MAX_INFO_BYTES = 65536 };

/* Zeroed beyond its end, so that it is a whole string or an empty list whatever the driver does. */
static void *query_bytes(cl_device_id device, cl_device_info name, size_t *size) {
    if (clGetDeviceInfo(device, name, 0, NULL, size) != CL_SUCCESS || *size > MAX_INFO_BYTES)
        *size = 0;
    char *bytes = xcalloc(*size + 1, 1);
    if (*size && clGetDeviceInfo(device, name, *size, bytes, NULL) != CL_SUCCESS)
        *bytes = (char)(*size = 0);
    return bytes;
}

static void query_text(cl_device_id device, cl_device_info name, char *text, size_t size) {
    size_t length;
    char *bytes = query_bytes(device, name, &length);
    if (*bytes)
        text_copy_line(text, size, bytes);
    free(bytes);
}

static bool query(cl_device_id device, cl_device_info name, void *value, size_t size) {
    return clGetDeviceInfo(device, name, size, value, NULL) == CL_SUCCESS;
}

/* 0 if the driver does not answer. */
static uint64_t query_number(cl_device_id device, cl_device_info name, Type type) {
    uint64_t value = 0;
    return query(device, name, &value, type_size(type)) ? type_load(type, &value, 0) : 0;
}

/* Extensions and OpenCL C features together. */
static TextList query_abilities(cl_device_id device, unsigned opencl_version) {
    TextList abilities = {0};
    size_t size;
    char *extensions = query_bytes(device, CL_DEVICE_EXTENSIONS, &size);
    text_list_split(&abilities, extensions, " ");
    free(extensions);
    if (opencl_version >= 300) {
        cl_name_version *features = query_bytes(device, CL_DEVICE_OPENCL_C_FEATURES, &size);
        for (size_t i = 0; i < size / sizeof *features; i++) {
            features[i].name[sizeof features[i].name - 1] = '\0';
            text_list_add(&abilities, features[i].name);
        }
        free(features);
    }
    return abilities;
}

/* "OpenCL C 1.2 …" gives 120. */
static unsigned version_in(const char *text) {
    char *end;
    unsigned long major = strtoul(text + strcspn(text, "0123456789"), &end, 10);
    return *end == '.' && major < 10 ? (unsigned)(100 * major + 10 * (strtoul(end + 1, NULL, 10) % 10)) : 0;
}

static unsigned query_c_version(cl_device_id device, unsigned opencl_version) {
    char text[128] = "";
    query_text(device, CL_DEVICE_OPENCL_C_VERSION, text, sizeof text);
    unsigned newest = version_in(text);
    if (opencl_version >= 300) {
        size_t size;
        cl_name_version *versions = query_bytes(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS, &size);
        for (size_t i = 0; i < size / sizeof *versions; i++)
            newest = MAX(newest, 100 * CL_VERSION_MAJOR(versions[i].version) +
                                     10 * CL_VERSION_MINOR(versions[i].version));
        free(versions);
    }
    return newest;
}

static uint32_t query_features(cl_device_id device, const TextList *abilities, uint64_t c_version) {
    static const struct {
        const char *ability;
        Feature feature;
    } named[] = {
        {"cles_khr_int64", FEATURE_INT64},
        {"__opencl_c_int64", FEATURE_INT64},
        {"cl_khr_fp16", FEATURE_FP16},
        {"cl_khr_fp64", FEATURE_FP64},
        {"__opencl_c_work_group_collective_functions", FEATURE_GROUP_COLLECTIVES},
        {"cl_khr_subgroups", FEATURE_SUB_GROUPS},
        {"__opencl_c_subgroups", FEATURE_SUB_GROUPS},
        {"cl_khr_int64_base_atomics", FEATURE_INT64_ATOMICS},
        {"cl_khr_int64_extended_atomics", FEATURE_INT64_EXTENDED_ATOMICS},
        {"__opencl_c_atomic_scope_device", FEATURE_DEVICE_SCOPE_ATOMICS},
        {"cl_khr_subgroup_shuffle", FEATURE_SUB_GROUP_SHUFFLE},
        {"cl_khr_subgroup_shuffle_relative", FEATURE_SUB_GROUP_RELATIVE_SHUFFLE},
        {"cl_khr_subgroup_ballot", FEATURE_SUB_GROUP_BALLOT},
        {"cl_intel_required_subgroup_size", FEATURE_REQUIRED_SUB_GROUP_SIZE},
    };
    uint32_t features = 0;
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (text_list_has(abilities, named[i].ability))
            features |= named[i].feature;

    char profile[32] = "";
    query_text(device, CL_DEVICE_PROFILE, profile, sizeof profile);
    if (!text_equal(profile, "EMBEDDED_PROFILE"))
        features |= FEATURE_FULL_PROFILE | FEATURE_INT64;
    if (query_number(device, CL_DEVICE_HOST_UNIFIED_MEMORY, TYPE_UINT))
        features |= FEATURE_SHARED_MEMORY;
    uint64_t fp32 = query_number(device, CL_DEVICE_SINGLE_FP_CONFIG, TYPE_ULONG);
    if (fp32 & CL_FP_DENORM)
        features |= FEATURE_FP32_DENORMALS;
    if (fp32 & CL_FP_FMA)
        features |= FEATURE_FP32_HARDWARE_FMA;
    if (fp32 & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
        features |= FEATURE_FP32_EXACT_DIVIDE;
    uint64_t fp16 = features & FEATURE_FP16 ? query_number(device, CL_DEVICE_HALF_FP_CONFIG, TYPE_ULONG) : 0;
    if (fp16 & CL_FP_DENORM)
        features |= FEATURE_FP16_DENORMALS;
    if (fp16 & CL_FP_ROUND_TO_NEAREST && fp16 & CL_FP_INF_NAN)
        features |= FEATURE_FP16_IEEE_ROUNDING;
    if (c_version >= 120)
        features |= FEATURE_PRINTF;
    if (c_version == 200)
        features |= FEATURE_GROUP_COLLECTIVES | FEATURE_NON_UNIFORM_GROUPS | FEATURE_DEVICE_SCOPE_ATOMICS;
    if (c_version >= 300 && query_number(device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, TYPE_UINT))
        features |= FEATURE_NON_UNIFORM_GROUPS;
    if (sizeof(size_t) == 8 && query_number(device, CL_DEVICE_ADDRESS_BITS, TYPE_UINT) == 64)
        features |= FEATURE_64_BIT_ADDRESSES;
    return features;
}

static void query_runtime(cl_device_id device, const TextList *abilities, unsigned opencl_version,
                          DeviceLimits *limits) {
    limits->buffer_alignment = MAX(1, query_number(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, TYPE_UINT) / 8);
    if (opencl_version < 120)
        return;
    if (query_number(device, CL_DEVICE_IMAGE_SUPPORT, TYPE_UINT)) {
        limits->features |= FEATURE_IMAGES;
        if (text_list_has(abilities, "cl_khr_3d_image_writes"))
            limits->features |= FEATURE_3D_IMAGE_WRITES;
        if (text_list_has(abilities, "cl_khr_depth_images"))
            limits->features |= FEATURE_DEPTH_IMAGES;
        if (limits->c_version == 200 || text_list_has(abilities, "__opencl_c_read_write_images"))
            limits->features |= FEATURE_READ_WRITE_IMAGES;
    }
    if (query_number(device, CL_DEVICE_QUEUE_PROPERTIES, TYPE_ULONG) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        limits->features |= FEATURE_OUT_OF_ORDER_QUEUES;
    if (query_number(device, CL_DEVICE_LINKER_AVAILABLE, TYPE_UINT))
        limits->features |= FEATURE_LINKER;
    if (opencl_version >= 200)
        limits->svm = query_number(device, CL_DEVICE_SVM_CAPABILITIES, TYPE_ULONG) & (2 * SVM_ATOMICS - 1);
    char languages[512] = "";
    if (opencl_version >= 210)
        query_text(device, CL_DEVICE_IL_VERSION, languages, sizeof languages);
    if (strstr(languages, "SPIR-V_1.0"))
        limits->features |= FEATURE_SPIRV;
}

static void query_limits(cl_device_id device, DeviceLimits *limits) {
    Type size_type = type_integer(sizeof(size_t), false);
    limits->compute_units = MAX(1, query_number(device, CL_DEVICE_MAX_COMPUTE_UNITS, TYPE_UINT));
    limits->max_group_size = MAX(1, query_number(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, size_type));
    limits->global_memory = query_number(device, CL_DEVICE_GLOBAL_MEM_SIZE, TYPE_ULONG);
    limits->max_allocation = query_number(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, TYPE_ULONG);
    limits->local_memory = query_number(device, CL_DEVICE_LOCAL_MEM_SIZE, TYPE_ULONG);
    size_t size, *sizes = query_bytes(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, &size);
    for (size_t d = 0; d < 3; d++)
        limits->max_item_sizes[d] = d < size / sizeof *sizes ? MAX(1, sizes[d]) : 1;
    free(sizes);
}

static void query_matrix_units(cl_device_id device, const TextList *abilities, DeviceLimits *limits) {
    if (text_list_has(abilities, "cl_nv_device_attribute_query"))
        limits->compute_capability = 10 * query_number(device, NV_CAPABILITY_MAJOR, TYPE_UINT) +
                                     query_number(device, NV_CAPABILITY_MINOR, TYPE_UINT);
    if (!text_list_has(abilities, "cl_intel_subgroup_matrix_multiply_accumulate"))
        return;
    /* The functions are defined only for the device's smallest sub-groups. */
    size_t size, *sizes = query_bytes(device, INTEL_SUB_GROUP_SIZES, &size);
    for (size_t i = 0; i < size / sizeof *sizes; i++)
        limits->matrix_sub_group = i ? MIN(limits->matrix_sub_group, sizes[i]) : sizes[i];
    free(sizes);
}

static void query_uuid(cl_device_id device, Device *record) {
    uint8_t uuid[CL_UUID_SIZE_KHR] = {0}, none[CL_UUID_SIZE_KHR] = {0};
    if (!query(device, CL_DEVICE_UUID_KHR, uuid, sizeof uuid) || memcmp(uuid, none, sizeof uuid) == 0)
        return;
    size_t length = 0;
    for (size_t i = 0; i < sizeof uuid; i++)
        length += (size_t)snprintf(record->uuid + length, sizeof record->uuid - length, "%s%02x",
                                   i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", uuid[i]);
}

static void query_pci(cl_device_id device, const TextList *abilities, Device *record) {
    enum { DOMAIN, BUS, SLOT, FUNCTION };
    cl_uint at[4] = {0}, nv_slot = 0;
    struct {
        cl_uint type;
        uint8_t unused[17], bus, slot, function;
    } amd = {0};
    if (text_list_has(abilities, "cl_khr_pci_bus_info") && query(device, KHR_PCI_BUS_INFO, at, sizeof at)) {
        /* The answer has the form that is wanted. */
    } else if (text_list_has(abilities, "cl_nv_device_attribute_query") &&
               query(device, NV_PCI_BUS, &at[BUS], sizeof *at) &&
               query(device, NV_PCI_SLOT, &nv_slot, sizeof nv_slot)) {
        at[DOMAIN] = (cl_uint)query_number(device, NV_PCI_DOMAIN, TYPE_UINT);
        at[SLOT] = nv_slot >> 3;
        at[FUNCTION] = nv_slot & 7;
    } else if (text_list_has(abilities, "cl_amd_device_attribute_query") &&
               query(device, AMD_TOPOLOGY, &amd, sizeof amd) && amd.type == 1) {
        at[BUS] = amd.bus;
        at[SLOT] = amd.slot;
        at[FUNCTION] = amd.function;
    } else {
        return;
    }
    snprintf(record->pci, sizeof record->pci, "%04x:%02x:%02x.%x", at[DOMAIN] & 0xfffff, at[BUS] & 0xff,
             at[SLOT] & 0x1f, at[FUNCTION] & 7);
}

static void describe(cl_platform_id platform, cl_device_id device, Device *record) {
    char platform_name[1024] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name - 1, platform_name, NULL);
    text_copy_line(record->platform, sizeof record->platform, platform_name);
    query_text(device, CL_DEVICE_NAME, record->name, sizeof record->name);
    query_text(device, CL_DEVICE_VENDOR, record->vendor, sizeof record->vendor);
    query_text(device, CL_DRIVER_VERSION, record->driver_version, sizeof record->driver_version);
    query_text(device, CL_DEVICE_VERSION, record->opencl_version, sizeof record->opencl_version);

    /* A simulator claims every type; it is no GPU. */
    cl_device_type type = query_number(device, CL_DEVICE_TYPE, TYPE_ULONG);
    record->type = type & CL_DEVICE_TYPE_CPU           ? DEVICE_CPU
                   : type & CL_DEVICE_TYPE_GPU         ? DEVICE_GPU
                   : type & CL_DEVICE_TYPE_ACCELERATOR ? DEVICE_ACCELERATOR
                                                       : DEVICE_OTHER;

    unsigned opencl_version = version_in(record->opencl_version);
    TextList abilities = query_abilities(device, opencl_version);
    query_limits(device, &record->limits);
    query_matrix_units(device, &abilities, &record->limits);
    record->limits.c_version = query_c_version(device, opencl_version);
    record->limits.features = query_features(device, &abilities, record->limits.c_version);
    query_runtime(device, &abilities, opencl_version, &record->limits);
    if (text_list_has(&abilities, "cl_amd_device_attribute_query"))
        query_text(device, AMD_BOARD_NAME, record->name, sizeof record->name);
    if (text_list_has(&abilities, "cl_khr_device_uuid"))
        query_uuid(device, record);
    query_pci(device, &abilities, record);
    text_list_clear(&abilities);
}

bool cl_devices_list(ClDeviceList *list, ClError *cl_error) {
    *list = (ClDeviceList){.records = xcalloc(MAX_DEVICES, sizeof(Device)),
                           .handles = xcalloc(MAX_DEVICES, sizeof(cl_device_id))};
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    cl_int code = clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR)
        return true;
    if (!cl_succeeded(cl_error, "clGetPlatformIDs", code))
        return false;
    list->platform_count = MIN(platform_count, MAX_PLATFORMS);

    uint32_t vendor_ids[MAX_DEVICES];
    for (size_t p = 0; p < list->platform_count && list->count < MAX_DEVICES; p++) {
        cl_uint room = (cl_uint)(MAX_DEVICES - list->count), found = 0;
        code = clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, room, list->handles + list->count, &found);
        if (code == CL_DEVICE_NOT_FOUND)
            continue;
        if (!cl_succeeded(cl_error, "clGetDeviceIDs", code))
            return false;
        for (size_t end = list->count + MIN(found, room); list->count < end; list->count++) {
            cl_device_id device = list->handles[list->count];
            describe(platforms[p], device, &list->records[list->count]);
            vendor_ids[list->count] = (uint32_t)query_number(device, CL_DEVICE_VENDOR_ID, TYPE_UINT);
        }
    }
    device_keys_assign(list->records, vendor_ids, list->count);
    /* After the keys, since stored ids come from the address that the driver gives. */
    kfd_mend_addresses(list->records, list->count);
    return true;
}

DriverFacts cl_devices_read_facts(cl_device_id device, const Device *record) {
    DriverFacts facts = {.abilities = query_abilities(device, version_in(record->opencl_version))};
    query_text(device, CL_DEVICE_NAME, facts.device_name, sizeof facts.device_name);
    if (query_number(device, CL_DEVICE_IMAGE_SUPPORT, TYPE_UINT))
        text_list_add(&facts.abilities, "__opencl_c_images");
    cl_platform_id platform;
    char *extensions = xcalloc(MAX_INFO_BYTES + 1, 1);
    if (query(device, CL_DEVICE_PLATFORM, &platform, sizeof(cl_platform_id)))
        clGetPlatformInfo(platform, CL_PLATFORM_EXTENSIONS, MAX_INFO_BYTES, extensions, NULL);
    /* Some platforms list what only one of their devices has, so their names are kept apart. */
    TextList names = {0};
    text_list_split(&names, extensions, " ");
    for (size_t i = 0; i < names.count; i++)
        *APPEND(facts.abilities.items, facts.abilities.count) =
            xasprintf(PLATFORM_ABILITY "%s", names.items[i]);
    text_list_clear(&names);
    free(extensions);
    return facts;
}

void cl_devices_clear(ClDeviceList *list) {
    free(list->records);
    free(list->handles);
    *list = (ClDeviceList){0};
}
