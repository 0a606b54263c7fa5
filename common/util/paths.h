/* Where an installed tree keeps its parts, wherever it has been moved. The caller frees each path. */
#pragma once

#include "common/util/text.h"

/* gpuvet-worker: beside the running program in a build tree, else under libexec. */
char *paths_worker(void);
/* gpuvet, which is installed beside gpuvetd. */
char *paths_client(void);
/* `name` in the configuration folder, SYSCONFDIR/gpuvet. */
char *paths_configuration(const char *name);
/* $STATE_DIRECTORY; else LOCALSTATEDIR/lib/gpuvet for root and the XDG state folder for others. */
char *paths_default_state_dir(void);
/* Adds each folder that may be the state directory of a daemon with no such setting, the likeliest first. */
void paths_list_state_dirs(TextList *folders);
/* `relative`, such as "bus/pci/devices", under $GPUVET_SYSFS, else /sys. */
char *paths_sysfs(const char *relative);
/* `relative`, such as "dev/kfd", under $GPUVET_SYSROOT, else /. Only for files that are inspected, never for
 * code that is loaded. */
char *paths_sysroot(const char *relative);
