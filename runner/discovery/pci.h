/* The GPUs on the PCI bus, read from sysfs without touching the hardware. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PCI_VENDOR_AMD = 0x1002, PCI_VENDOR_NVIDIA = 0x10de, PCI_VENDOR_INTEL = 0x8086 };

typedef struct {
    char address[16]; /* "0000:01:00.0" */
    uint16_t vendor, model;
    char driver[64]; /* the kernel's; empty if none is bound */
    bool integrated;
    bool for_guests; /* handed to virtual machines, whole or in parts */
} PciGpu;

/* Lists NVIDIA, AMD and Intel GPUs by address. The caller frees the array. */
PciGpu *pci_list_gpus(size_t *count);
const char *pci_vendor_name(const PciGpu *gpu);
/* "NVIDIA GH100 [H100 PCIe]" from the system's pci.ids, else "NVIDIA GPU 10de:2331". The caller frees it. */
char *pci_gpu_name(const PciGpu *gpu);
/* The path of an entry in the GPU's sysfs folder. The caller frees it. */
char *pci_gpu_path(const PciGpu *gpu, const char *entry);
/* Whether a GPU is at that address, and bound to a driver that keeps it whole for virtual machines. */
bool pci_is_kept_for_guests(const char *address);
