#include "runner/discovery/pci.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/util/files.h"
#include "common/util/paths.h"

enum { CLASS_DISPLAY = 0x03, CLASS_ACCELERATOR = 0x12 };

char *pci_gpu_path(const PciGpu *gpu, const char *entry) {
    char *relative = xasprintf("bus/pci/devices/%s/%s", gpu->address, entry), *path = paths_sysfs(relative);
    free(relative);
    return path;
}

/* 0 if it cannot be read. */
static uint32_t read_number(const PciGpu *gpu, const char *entry) {
    char *path = pci_gpu_path(gpu, entry), line[16];
    uint32_t number = files_read_line(path, line, sizeof line) ? (uint32_t)strtoul(line, NULL, 16) : 0;
    free(path);
    return number;
}

static bool has_entry(const PciGpu *gpu, const char *entry) {
    char *path = pci_gpu_path(gpu, entry);
    struct stat status;
    bool found = lstat(path, &status) == 0;
    free(path);
    return found;
}

static void read_driver(PciGpu *gpu) {
    char *path = pci_gpu_path(gpu, "driver"), target[4096] = "";
    if (readlink(path, target, sizeof target - 1) > 0)
        text_copy_line(gpu->driver, sizeof gpu->driver, basename(target));
    free(path);
}

/* Accepting only vendors that have OpenCL excludes management chips and emulated displays. AMD's Rage XL and
 * ES1000, which old servers use for management, are excluded by id. */
static bool is_gpu(const PciGpu *gpu, uint32_t base_class) {
    if (gpu->vendor != PCI_VENDOR_AMD)
        return base_class == CLASS_DISPLAY &&
               (gpu->vendor == PCI_VENDOR_NVIDIA || gpu->vendor == PCI_VENDOR_INTEL);
    bool manages_server = gpu->model == 0x4752 || gpu->model == 0x515e || gpu->model == 0x5969;
    return (base_class == CLASS_DISPLAY && !manages_server) || base_class == CLASS_ACCELERATOR;
}

/* Intel's integrated GPU has a fixed address, and AMD's have their own ranges of device ids. */
static bool is_integrated(const PciGpu *gpu) {
    if (gpu->vendor == PCI_VENDOR_AMD)
        return gpu->model < 0x2000 || (gpu->model >= 0x9600 && gpu->model <= 0x99ff);
    return gpu->vendor == PCI_VENDOR_INTEL && text_equal(gpu->address, "0000:00:02.0");
}

static bool has_guests_driver(const PciGpu *gpu) {
    return fnmatch("@(*vfio*|pci[-_]stub|pciback|gim)", gpu->driver, FNM_EXTMATCH) == 0;
}

/* Tests only that entries exist: reading sriov_numvfs or driver_override takes a lock that a hung driver may
 * hold. */
static bool is_for_guests(const PciGpu *gpu) {
    return has_guests_driver(gpu) || has_entry(gpu, "physfn") || has_entry(gpu, "virtfn0") ||
           has_entry(gpu, "mdev_supported_types");
}

static bool read_gpu(const char *address, PciGpu *gpu) {
    *gpu = (PciGpu){0};
    if (strlen(address) >= sizeof gpu->address || address[strspn(address, "0123456789abcdef:.")])
        return false;
    text_copy_line(gpu->address, sizeof gpu->address, address);
    uint32_t base_class = read_number(gpu, "class") >> 16;
    if (base_class != CLASS_DISPLAY && base_class != CLASS_ACCELERATOR)
        return false;
    gpu->vendor = (uint16_t)read_number(gpu, "vendor");
    gpu->model = (uint16_t)read_number(gpu, "device");
    read_driver(gpu);
    gpu->integrated = is_integrated(gpu);
    gpu->for_guests = is_for_guests(gpu);
    return is_gpu(gpu, base_class);
}

bool pci_is_kept_for_guests(const char *address) {
    PciGpu gpu;
    return *address && read_gpu(address, &gpu) && has_guests_driver(&gpu);
}

PciGpu *pci_list_gpus(size_t *count) {
    char *folder = paths_sysfs("bus/pci/devices");
    TextList functions = {0};
    files_list(folder, "*:*:*.?", &functions);
    PciGpu *gpus = NULL, gpu;
    *count = 0;
    for (size_t i = 0; i < functions.count; i++)
        if (read_gpu(basename(functions.items[i]), &gpu))
            *APPEND(gpus, *count) = gpu;
    text_list_clear(&functions);
    free(folder);
    return gpus;
}

const char *pci_vendor_name(const PciGpu *gpu) {
    return gpu->vendor == PCI_VENDOR_NVIDIA ? "NVIDIA" : gpu->vendor == PCI_VENDOR_AMD ? "AMD" : "Intel";
}

/* A vendor's line starts with its id, and the lines of its models follow with a tab before theirs. */
static char *find_name(FILE *ids, const PciGpu *gpu) {
    char vendor[8], model[8], *line = NULL, *name = NULL;
    snprintf(vendor, sizeof vendor, "%04x ", gpu->vendor);
    snprintf(model, sizeof model, "\t%04x ", gpu->model);
    size_t capacity = 0;
    bool in_vendor = false;
    while (!name && getline(&line, &capacity, ids) > 0) {
        if (isxdigit((unsigned char)*line))
            in_vendor = strncmp(line, vendor, strlen(vendor)) == 0;
        else if (in_vendor && strncmp(line, model, strlen(model)) == 0)
            name = xasprintf("%s %s", pci_vendor_name(gpu), text_trim(line + strlen(model)));
    }
    free(line);
    return name;
}

char *pci_gpu_name(const PciGpu *gpu) {
    static const char *const places[] = {"usr/share/misc/pci.ids", "usr/share/hwdata/pci.ids",
                                         "usr/share/pci.ids"};
    FILE *ids = NULL;
    for (size_t i = 0; !ids && i < COUNT_OF(places); i++) {
        char *path = paths_sysroot(places[i]);
        ids = files_open_regular(path);
        free(path);
    }
    char *name = ids ? find_name(ids, gpu) : NULL;
    if (ids)
        fclose(ids);
    return name ? name : xasprintf("%s GPU %04x:%04x", pci_vendor_name(gpu), gpu->vendor, gpu->model);
}
