#include "kernels/sensors/drm_clients.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/util/clock.h"
#include "common/util/files.h"
#include "common/util/paths.h"
#include "kernels/sensors/kfd.h"

/* Looking through every process takes milliseconds, which is too long for each sample. */
#define RELIST_NS NS_PER_SECOND
#define LEAST_WORKING_MEMORY (32 * MEBIBYTE)
/* Compositors and browsers compute too. One that draws is taken for a job only if it holds more than this. */
#define MOST_DESKTOP_MEMORY (1024 * MEBIBYTE)

typedef struct {
    bool is_on_card, computes, draws;
    int64_t id, memory, busy_ns;
} Client;

static TextList list_files(void) {
    char *pattern = paths_sysroot("proc/[0-9]*/fd/*");
    TextList files = {0};
    glob_t found = {0};
    glob(pattern, GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *link = found.gl_pathv[i], *number = strrchr(link, '/');
        char target[sizeof "/dev/dri/"] = "";
        if (readlink(link, target, sizeof target - 1) > 0 && text_equal(target, "/dev/dri/"))
            *APPEND(files.items, files.count) = xasprintf("%.*sinfo%s", (int)(number - link), link, number);
    }
    globfree(&found);
    free(pattern);
    return files;
}

static pid_t pid_of(const char *file) {
    char *root = paths_sysroot("proc/");
    pid_t pid = (pid_t)strtol(file + strlen(root), NULL, 10);
    free(root);
    return pid;
}

static bool is_one_of(const char *key, const char *keys) {
    char *word = xasprintf(" %s ", key);
    bool found = strstr(keys, word);
    free(word);
    return found;
}

/* i915 and amdgpu count an engine's time, and xe its cycles. Each driver has its own names for memory. */
static void take_line(Client *client, const char *key, const char *value, const char *pci) {
    char *unit;
    int64_t number = strtoll(value, &unit, 10);
    if (text_equal(key, "drm-pdev"))
        client->is_on_card = text_equal(value, pci);
    else if (text_equal(key, "drm-client-id"))
        client->id = number;
    else if (is_one_of(key, " drm-memory-vram drm-total-vram drm-total-vram0 drm-total-local0 "
                            "drm-total-system0 drm-total-gtt "))
        client->memory = MAX(client->memory, number * (strstr(unit, "KiB")   ? 1024
                                                       : strstr(unit, "MiB") ? MEBIBYTE
                                                                             : 1));
    else if (is_one_of(key, " drm-engine-compute drm-cycles-ccs "))
        client->computes = number > 0;
    else if (is_one_of(key, " drm-engine-render drm-engine-gfx drm-cycles-rcs "))
        client->draws = number > 0;
    if (is_one_of(key, " drm-engine-compute drm-engine-render "))
        client->busy_ns += number;
}

static Client read_client(const char *path, const char *pci) {
    Client client = {0};
    FILE *file = files_open_regular(path);
    for (char line[128]; file && fgets(line, sizeof line, file);) {
        char *value = line, *key = strsep(&value, ":");
        if (value)
            take_line(&client, key, text_trim(value), pci);
    }
    if (file)
        fclose(file);
    return client;
}

static bool is_job(const Client *client) {
    return client->memory > MOST_DESKTOP_MEMORY
               ? client->computes || !client->draws
               : client->computes && !client->draws && client->memory >= LEAST_WORKING_MEMORY;
}

CardUsage drm_clients_sample(DrmClients *clients, const char *pci) {
    int64_t now = clock_monotonic_ns(), busy_ns = 0, *seen = NULL;
    size_t seen_count = 0;
    if (!clients->listed_ns || now - clients->listed_ns >= RELIST_NS) {
        text_list_clear(&clients->files);
        clients->files = list_files();
        clients->listed_ns = now;
    }
    CardUsage use = {.used_memory = UNKNOWN, .load = UNKNOWN};
    for (size_t i = 0; i < clients->files.count; i++) {
        Client client = read_client(clients->files.items[i], pci);
        pid_t pid = pid_of(clients->files.items[i]);
        /* Several descriptors may be one client's. */
        size_t earlier = 0;
        while (earlier < seen_count && seen[earlier] != client.id)
            earlier++;
        if (!client.is_on_card || earlier < seen_count || getpgid(pid) == getpgrp() || kfd_lists_process(pid))
            continue;
        *APPEND(seen, seen_count) = client.id;
        use.processes += is_job(&client);
        use.has_graphics |= client.draws;
        busy_ns += client.busy_ns;
    }
    /* A client that is new in the list brings all its earlier time with it, so that one sample may be too
     * high. */
    if (clients->sampled_ns && now > clients->sampled_ns && busy_ns)
        use.load = (int64_t)MIN(
            100 * (double)MAX(busy_ns - clients->busy_ns, 0) / (double)(now - clients->sampled_ns), 100);
    clients->sampled_ns = now;
    clients->busy_ns = busy_ns;
    free(seen);
    return use;
}

void drm_clients_clear(DrmClients *clients) {
    text_list_clear(&clients->files);
}
