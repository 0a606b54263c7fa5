/* A device: one card under one OpenCL platform. The record holds no pointers, so it copies by assignment. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/util/json.h"

typedef enum { DEVICE_GPU, DEVICE_CPU, DEVICE_ACCELERATOR, DEVICE_OTHER, DEVICE_TYPE_COUNT } DeviceType;

/* The kinds of key that identify a card, most reliable first. */
typedef enum { KEY_UUID, KEY_PCI, KEY_ORDINAL, KEY_KIND_COUNT } KeyKind;

/* Optional abilities, as bits. */
typedef enum {
    FEATURE_INT64 = 1 << 0,
    FEATURE_FP16 = 1 << 1,
    FEATURE_FP64 = 1 << 2,
    FEATURE_GROUP_COLLECTIVES = 1 << 3,
    FEATURE_NON_UNIFORM_GROUPS = 1 << 4,
    FEATURE_SUB_GROUPS = 1 << 5,
    FEATURE_PRINTF = 1 << 6,
    FEATURE_64_BIT_ADDRESSES = 1 << 7,
    FEATURE_FULL_PROFILE = 1 << 8,
    FEATURE_SHARED_MEMORY = 1 << 9, /* shares its memory with the host */
    FEATURE_FP32_DENORMALS = 1 << 10,
    FEATURE_FP16_DENORMALS = 1 << 11,
    FEATURE_FP32_EXACT_DIVIDE = 1 << 12,
    FEATURE_INT64_ATOMICS = 1 << 13,
    FEATURE_INT64_EXTENDED_ATOMICS = 1 << 14,
    FEATURE_DEVICE_SCOPE_ATOMICS = 1 << 15,
    FEATURE_SUB_GROUP_SHUFFLE = 1 << 16,
    FEATURE_SUB_GROUP_RELATIVE_SHUFFLE = 1 << 17,
    FEATURE_SUB_GROUP_BALLOT = 1 << 18,
    FEATURE_REQUIRED_SUB_GROUP_SIZE = 1 << 19,
    FEATURE_FP16_IEEE_ROUNDING = 1 << 20, /* halves round to nearest, and have infinities and NaN */
    FEATURE_FP32_HARDWARE_FMA = 1 << 21,
    FEATURE_DISPLAY = 1 << 22, /* drove a display at the run's start; long launches would freeze it */
    FEATURE_IMAGES = 1 << 23,
    FEATURE_3D_IMAGE_WRITES = 1 << 24,
    FEATURE_READ_WRITE_IMAGES = 1 << 25,
    FEATURE_OUT_OF_ORDER_QUEUES = 1 << 26,
    FEATURE_LINKER = 1 << 27,
    FEATURE_SPIRV = 1 << 28,
    FEATURE_BESIDE_JOB = 1 << 29, /* is tested beside another process, which long launches would delay */
    FEATURE_DEPTH_IMAGES = 1 << 30,
} Feature;

/* The bits of CL_DEVICE_SVM_CAPABILITIES. */
enum { SVM_COARSE = 1 << 0, SVM_FINE = 1 << 1, SVM_SYSTEM = 1 << 2, SVM_ATOMICS = 1 << 3 };

/* All that a check may know of a device when it makes its inputs. */
typedef struct {
    uint64_t c_version; /* the newest OpenCL C, as 120, 200 or 300 */
    uint64_t compute_units, max_group_size, max_item_sizes[3];
    uint64_t global_memory, max_allocation, local_memory;
    uint64_t free_memory;        /* what the run may use; 0 in a whole quick run, or if unknown */
    uint64_t driver_room;        /* if not 0, a sweep of the memory leaves the driver at most so much */
    uint64_t compute_capability; /* NVIDIA's, as 75 or 90; 0 on other devices */
    uint64_t matrix_sub_group;   /* the sub-group size of Intel's matrix functions; 0 without them */
    uint64_t buffer_alignment;   /* a sub-buffer starts at a multiple of this many bytes */
    uint64_t svm;                /* SVM_ bits */
    uint32_t features;
} DeviceLimits;

/* How the vendor's tool and the chassis name a card. A text is empty if it cannot be read. */
typedef struct {
    char serial[64], slot[64], board[64], vbios[64];
    bool has_index;
    int64_t index; /* as in nvidia-smi or amd-smi */
} CardIdentity;

enum { DEVICE_ID_SIZE = 128, DEVICE_KEY_SIZE = 48 };

typedef struct {
    char id[DEVICE_ID_SIZE];
    char platform_key[64]; /* "nvidia", "pocl": stays the same if the platform is renamed */
    char keys[KEY_KIND_COUNT][DEVICE_KEY_SIZE]; /* empty where the driver gives none */
    char name[256], vendor[128], platform[128], driver_version[128], opencl_version[128];
    char uuid[40], pci[16]; /* empty where the driver gives none */
    char library[1024];     /* the ICD that lists it */
    DeviceType type;
    CardIdentity card;
    DeviceLimits limits;
    /* By ImageAccess, ImageShape and ChannelOrder: a bit for each ChannelType that it lacks. Only an open
     * device can be asked, so this is zero elsewhere. It shortens a plan, and changes no case. */
    uint16_t absent_formats[3][6][17];
} Device;

typedef struct {
    char text[256];
} DriverName;

typedef struct {
    char text[DEVICE_ID_SIZE + 48];
} DeviceLabel;

const char *device_type_name(DeviceType type);
/* The name of one Feature bit, or NULL past the last. */
const char *device_feature_name(uint32_t feature);
/* The platform and its version: "NVIDIA CUDA 580.178.04". */
DriverName device_driver(const Device *device);
/* For people: "nvidia-e889bda8a2f2 (GPU 3, 0000:41:00.0)", with as much of that as is known. */
DeviceLabel device_label(const Device *device);
const char *device_strongest_key(const Device *device);
/* The id that `key` gives a device: the platform's key, a dash, the card's key. */
void device_id_for_key(const Device *device, const char *key, char id[DEVICE_ID_SIZE]);

json_t *device_to_json(const Device *device);
/* Only id, name, driver, pci and card, as a run shows them. */
json_t *device_to_brief_json(const Device *device);
/* The driver's whole name becomes the platform. */
Device device_from_brief_json(const json_t *json);
json_t *device_limits_to_json(const DeviceLimits *limits);
/* False unless it has an id, a platform key and a card key, all URL-safe and short enough to keep whole. */
bool device_from_json(const json_t *json, Device *device);

/* Two drivers may list the same card. The first is true if that is certain, the second if it is possible. */
bool device_is_one_card(const Device *a, const Device *b);
bool device_may_be_one_card(const Device *a, const Device *b);
