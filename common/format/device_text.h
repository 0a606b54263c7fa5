/* A device in the words by which a person finds its card. The caller frees each string. */
#pragma once

#include "common/model/device.h"

/* "GPU 3, 0000:41:00.0", with as much as is known; else "". */
char *device_text_place(const Device *device);
/* "NVIDIA H100 (GPU 3, 0000:41:00.0)". */
char *device_text_title(const Device *device);
/* "serial 1652923017935, slot 4, board 692-2G520-0200-000, VBIOS 96.00.74.00.01"; or less, down to "". */
char *device_text_card(const Device *device);
/* The label of the device of that id among a status's `devices`, or else the id. */
DeviceLabel device_text_find_label(const json_t *devices, const char *id);
