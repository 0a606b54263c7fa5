#include "runner/discovery/unlisted_reason.h"

#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/util/files.h"
#include "common/util/paths.h"
#include "runner/discovery/icd.h"

#define NVIDIA_LIBRARY "libnvidia-opencl.so.1"

typedef struct {
    uint16_t id;
    const char *module;       /* the kernel's driver */
    const char *library_part; /* in the file name of the vendor's own OpenCL driver */
    const char *runtime;
    const char *rusticl_driver;
    const char *filters[3]; /* variables that hide GPUs */
} VendorSoftware;

static const VendorSoftware vendors[] = {
    {PCI_VENDOR_NVIDIA, "nvidia", "nvidia", "NVIDIA's OpenCL library", "nouveau", {"CUDA_VISIBLE_DEVICES"}},
    {PCI_VENDOR_AMD,
     "amdgpu",
     "amdocl",
     "ROCm's OpenCL runtime or Mesa's Rusticl",
     "radeonsi",
     {"ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"}},
    {PCI_VENDOR_INTEL, "i915", "igdrcl", "intel-opencl-icd", "iris", {"ZE_AFFINITY_MASK"}},
};

static const VendorSoftware *vendor_of(const UnlistedFacts *facts) {
    const VendorSoftware *vendor = vendors;
    while (vendor + 1 < vendors + COUNT_OF(vendors) && vendor->id != facts->gpu->vendor)
        vendor++;
    return vendor;
}

static bool uses_nvidia_module(const UnlistedFacts *facts) {
    return text_equal(facts->gpu->driver, "nvidia");
}

static const DriverReport *find_driver(const UnlistedFacts *facts, const char *library_part) {
    for (size_t i = 0; i < facts->inventory->driver_count; i++)
        if (strcasestr(basename(facts->inventory->drivers[i].library), library_part))
            return &facts->inventory->drivers[i];
    return NULL;
}

static const DriverReport *vendor_driver(const UnlistedFacts *facts) {
    return find_driver(facts, vendor_of(facts)->library_part);
}

/* Adds the paths that match a glob under the system's root. */
static void find_paths(const char *relative_glob, TextList *paths) {
    char *pattern = paths_sysroot(relative_glob);
    glob_t found;
    if (glob(pattern, GLOB_BRACE, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            text_list_add(paths, found.gl_pathv[i]);
    globfree(&found);
    free(pattern);
}

static size_t count_paths(const char *relative_glob) {
    TextList paths = {0};
    find_paths(relative_glob, &paths);
    size_t count = paths.count;
    text_list_clear(&paths);
    return count;
}

/* The real path of NVIDIA's OpenCL library, or NULL. */
static char *find_nvidia_library(const UnlistedFacts *facts) {
    const DriverReport *driver = vendor_driver(facts);
    if (driver && *driver->library == '/' && strstr(basename(driver->library), ".so"))
        return realpath(driver->library, NULL);
    const char *search_path = getenv("LD_LIBRARY_PATH");
    TextList folders = {0};
    text_list_split(&folders, search_path ? search_path : "", ":");
    find_paths("usr/{local/nvidia/lib64,lib/*64*-linux-gnu,lib64,lib}", &folders);
    char *real = NULL;
    for (size_t i = 0; !real && i < folders.count; i++) {
        char *path = xasprintf("%s/" NVIDIA_LIBRARY, folders.items[i]);
        real = realpath(path, NULL);
        free(path);
    }
    text_list_clear(&folders);
    return real;
}

/* Adds the device nodes that the card needs, whether or not they exist. */
static void list_nodes(const UnlistedFacts *facts, TextList *nodes) {
    if (uses_nvidia_module(facts)) {
        *APPEND(nodes->items, nodes->count) = paths_sysroot("dev/nvidiactl");
        *APPEND(nodes->items, nodes->count) = paths_sysroot("dev/nvidia-uvm");
        /* Only the driver knows which of these is the card's. */
        find_paths("dev/nvidia[0-9]*", nodes);
        return;
    }
    char *folder = pci_gpu_path(facts->gpu, "drm");
    TextList minors = {0};
    files_list(folder, "renderD*", &minors);
    for (size_t i = 0; i < minors.count; i++) {
        char *node = xasprintf("dev/dri/%s", basename(minors.items[i]));
        *APPEND(nodes->items, nodes->count) = paths_sysroot(node);
        free(node);
    }
    if (facts->gpu->vendor == PCI_VENDOR_AMD && vendor_driver(facts))
        *APPEND(nodes->items, nodes->count) = paths_sysroot("dev/kfd");
    text_list_clear(&minors);
    free(folder);
}

/* The first node for which access() fails with `error`, or NULL. Opening one would wake the card. */
static char *find_node(const UnlistedFacts *facts, int error) {
    TextList nodes = {0};
    list_nodes(facts, &nodes);
    char *node = NULL;
    for (size_t i = 0; !node && i < nodes.count; i++)
        if (access(nodes.items[i], R_OK | W_OK) < 0 && errno == error)
            node = xstrdup(nodes.items[i]);
    text_list_clear(&nodes);
    return node;
}

static char *find_absent_node(const UnlistedFacts *facts) {
    char *node = find_node(facts, ENOENT);
    if (!node && uses_nvidia_module(facts) && count_paths("dev/nvidia[0-9]*") < facts->driver_card_count)
        return xstrdup("its node /dev/nvidiaN");
    return node;
}

/* Each of the following gives a cause with its remedy, or NULL if it does not apply. */

static char *failed_to_bind(const UnlistedFacts *facts) {
    const char *module = vendor_of(facts)->module;
    char *modules = paths_sysfs("module"), *path = xasprintf("%s/%s", modules, module);
    bool loaded = access(path, F_OK) == 0;
    free(path);
    free(modules);
    if (*facts->gpu->driver || !loaded)
        return NULL;
    return xasprintf("no kernel driver is bound to it, though %s is loaded; see dmesg for why: the card "
                     "may have failed to start, or need another release of the driver",
                     module);
}

static char *no_kernel_driver(const UnlistedFacts *facts) {
    if (*facts->gpu->driver)
        return NULL;
    return xasprintf("no kernel driver is bound to it; install %s's for this kernel and load it "
                     "(modprobe %s), and if that fails see dmesg and check Secure Boot",
                     pci_vendor_name(facts->gpu), vendor_of(facts)->module);
}

static char *other_kernel_driver(const UnlistedFacts *facts) {
    if (facts->gpu->vendor != PCI_VENDOR_NVIDIA || uses_nvidia_module(facts))
        return NULL;
    return xasprintf(
        "it is bound to the kernel driver %s, which NVIDIA's OpenCL cannot use; install NVIDIA's "
        "driver and reboot",
        facts->gpu->driver);
}

static char *withheld_from_container(const UnlistedFacts *facts) {
    if (!count_paths("{.dockerenv,.singularity.d,run/.containerenv,run/systemd/container,"
                     "{,var/}run/secrets/kubernetes.io}"))
        return NULL;
    char *node = find_absent_node(facts);
    char *cause = node ? xasprintf("this container sees the host's whole bus, but was not given %s; pass the "
                                   "card in, or leave it out with '!%s' among the devices",
                                   node, facts->gpu->address)
                       : NULL;
    free(node);
    return cause;
}

static char *upgrade_needs_reboot(const UnlistedFacts *facts) {
    if (!uses_nvidia_module(facts) || facts->vendor_is_listed)
        return NULL;
    char *path = paths_sysfs("module/nvidia/version"), *library = find_nvidia_library(facts), loaded[64];
    const char *suffix = library ? strstr(basename(library), ".so.") : NULL;
    const char *installed = suffix ? suffix + strlen(".so.") : "";
    /* A plain file named libnvidia-opencl.so.1 has no version in its name. */
    bool differs = isdigit((unsigned char)*installed) && strchr(installed, '.') &&
                   files_read_line(path, loaded, sizeof loaded) && !text_equal(loaded, installed);
    char *cause = differs ? xasprintf("NVIDIA's library is version %s, but the loaded kernel module is %s; "
                                      "reboot to finish the driver's upgrade",
                                      installed, loaded)
                          : NULL;
    free(library);
    free(path);
    return cause;
}

static const DriverReport *serving_driver(const UnlistedFacts *facts) {
    const DriverReport *own = vendor_driver(facts);
    return own || uses_nvidia_module(facts) ? own : find_driver(facts, "rusticl");
}

static char *no_icd_file(const UnlistedFacts *facts) {
    if (facts->vendor_is_listed || serving_driver(facts))
        return NULL;
    char *library = uses_nvidia_module(facts) ? find_nvidia_library(facts) : NULL;
    char *cause = library ? xasprintf("NVIDIA's OpenCL library is installed, but no .icd file in %s names "
                                      "it; write the line " NVIDIA_LIBRARY " to nvidia.icd there",
                                      icd_vendors_path())
                          : xasprintf("no .icd file in %s names an OpenCL driver for it; install %s",
                                      icd_vendors_path(), vendor_of(facts)->runtime);
    free(library);
    return cause;
}

static char *no_permission(const UnlistedFacts *facts) {
    char *node = find_node(facts, EACCES);
    char *cause = node ? xasprintf("this user has no permission to open %s; add the user to the group that "
                                   "owns it, usually render or video",
                                   node)
                       : NULL;
    free(node);
    return cause;
}

static char *denied_by_control_group(const UnlistedFacts *facts) {
    char *node = find_node(facts, EPERM);
    char *cause = node ? xasprintf("the control group of this job, container or service denies %s; allow "
                                   "the card there, or leave it out with '!%s' among the devices",
                                   node, facts->gpu->address)
                       : NULL;
    free(node);
    return cause;
}

static char *hidden_by_variable(const UnlistedFacts *facts) {
    for (const char *const *name = vendor_of(facts)->filters; *name; name++)
        if (getenv(*name))
            return xasprintf("%s is set, and may hide it; unset that, or leave the card out with '!%s' among "
                             "the devices",
                             *name, facts->gpu->address);
    return NULL;
}

static char *broken_driver(const UnlistedFacts *facts) {
    const DriverReport *driver = serving_driver(facts);
    return driver && driver->state == DRIVER_BROKEN ? xstrdup(driver->problem) : NULL;
}

static char *no_device_node(const UnlistedFacts *facts) {
    char *node = find_absent_node(facts);
    char *cause =
        node ? xasprintf("%s does not exist; %s", node,
                         uses_nvidia_module(facts)
                             ? "as root, run nvidia-modprobe -u -c 0 and nvidia-smi, which make the nodes"
                             : "check udev, and that no sandbox hides /dev")
             : NULL;
    free(node);
    return cause;
}

static char *split_by_mig(const UnlistedFacts *facts) {
    if (!uses_nvidia_module(facts) || !count_paths("proc/driver/nvidia/capabilities/gpu*/mig/gi*"))
        return NULL;
    return xasprintf("MIG is in use on this machine, and OpenCL then lists few cards or none; turn it off "
                     "(nvidia-smi -mig 0), or leave the card out with '!%s' among the devices",
                     facts->gpu->address);
}

static char *not_enabled_in_rusticl(const UnlistedFacts *facts) {
    const char *enabled = getenv("RUSTICL_ENABLE"), *needed = vendor_of(facts)->rusticl_driver;
    if (facts->vendor_is_listed || vendor_driver(facts) || (enabled && strstr(enabled, needed)))
        return NULL;
    return xasprintf("its only OpenCL driver is Rusticl, which lists a card only when told to; set "
                     "RUSTICL_ENABLE=%s, or install %s's own",
                     needed, pci_vendor_name(facts->gpu));
}

char *unlisted_reason_find(const UnlistedFacts *facts, bool *card_failed) {
    /* The first match wins, so root causes come before their effects, and certain causes before guesses. */
    static char *(*const causes[])(const UnlistedFacts *) = {
        failed_to_bind,         no_kernel_driver,   other_kernel_driver, withheld_from_container,
        upgrade_needs_reboot,   no_icd_file,        no_permission,       denied_by_control_group,
        broken_driver,          hidden_by_variable, no_device_node,      split_by_mig,
        not_enabled_in_rusticl,
    };
    /* An integrated GPU is far more often unsupported than dead. */
    *card_failed = !facts->gpu->integrated;
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        char *cause = causes[i](facts);
        if (cause) {
            *card_failed &= causes[i] == failed_to_bind;
            return cause;
        }
    }
    return xasprintf("its drivers are installed, so the card may have failed, or be too old or new for "
                     "them; see dmesg%s",
                     uses_nvidia_module(facts) ? " for Xid errors, and nvidia-smi for MIG mode" : "");
}
