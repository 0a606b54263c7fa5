#include "daemon/driver_cache.h"

#include <errno.h>
#include <fts.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/util/text.h"

typedef struct {
    const char *name;      /* of its folder, as under XDG_CACHE_HOME */
    const char *slot;      /* the variable that moves it */
    bool follows_xdg;      /* whether XDG_CACHE_HOME moves it too */
    const char *size;      /* the variable that limits it, or NULL */
    const char *size_form; /* what precedes the number in it */
    bool size_in_kib;
    int entry_level; /* how deep its entries lie; 0 where only the driver may delete, since it keeps an index
                      */
} Vendor;

static const Vendor vendors[] = {
    {"nvidia", "CUDA_CACHE_PATH", false, "CUDA_CACHE_MAXSIZE", "", false, 0},
    {"neo_compiler_cache", "NEO_CACHE_DIR", true, "NEO_CACHE_MAX_SIZE", "", false, 0},
    {"comgr", "AMD_COMGR_CACHE_DIR", true, "AMD_COMGR_CACHE_POLICY", "cache_size_bytes=", false, 1},
    {"mesa_shader_cache", "MESA_SHADER_CACHE_DIR", true, "MESA_SHADER_CACHE_MAX_SIZE", "", true, 0},
    {"pocl/kcache", "POCL_CACHE_DIR", true, NULL, NULL, false, 2},
};

/* The most that NVIDIA's driver takes. */
#define MAX_VENDOR_LIMIT (INT64_C(4) << 30)

/* A file, or a folder that goes whole. */
typedef struct {
    char *path;
    int64_t bytes, used;
} DefectEntry;

typedef struct {
    DefectEntry *entries;
    size_t count;
    int64_t bytes;
} Listing;

/* NULL if it is unset or empty. */
static const char *setting(const char *variable) {
    const char *value = getenv(variable);
    return value && *value ? value : NULL;
}

static bool make_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    return mkdir(path, 0700) == 0 || errno == EEXIST;
}

static void choose_place(const Vendor *vendor, const char *folder) {
    if (setting(vendor->slot) || (vendor->follows_xdg && setting("XDG_CACHE_HOME")))
        return;
    char *path = xasprintf("%s/%s", folder, vendor->name);
    /* With a folder that it cannot use, PoCL lists no device; so it keeps its own default then. */
    if (make_folders(path) && access(path, W_OK) == 0)
        setenv(vendor->slot, path, true);
    free(path);
}

static void choose_size(const Vendor *vendor, int64_t limit_bytes) {
    if (!vendor->size || setting(vendor->size))
        return;
    int64_t bytes = limit_bytes < MAX_VENDOR_LIMIT ? limit_bytes : MAX_VENDOR_LIMIT;
    char *value = vendor->size_in_kib ? xasprintf("%" PRId64 "K", (bytes + 1023) / 1024)
                                      : xasprintf("%s%" PRId64, vendor->size_form, bytes);
    setenv(vendor->size, value, true);
    free(value);
}

/* The caller frees it. NULL where the driver's own default holds. */
static char *place_of(const Vendor *vendor) {
    if (setting(vendor->slot))
        return xstrdup(setting(vendor->slot));
    const char *xdg = vendor->follows_xdg ? setting("XDG_CACHE_HOME") : NULL;
    return xdg ? xasprintf("%s/%s", xdg, vendor->name) : NULL;
}

/* By real paths, so that neither ".." nor a link leads into someone else's cache. */
static bool lies_within(const char *path, const char *folder) {
    char *inner = path && folder ? realpath(path, NULL) : NULL,
         *outer = inner ? realpath(folder, NULL) : NULL;
    bool within = outer && strncmp(inner, outer, strlen(outer)) == 0 && inner[strlen(outer)] == '/';
    free(inner);
    free(outer);
    return within;
}

static bool is_own(const char *path, const char *folder) {
    return lies_within(path, folder) || lies_within(path, setting("CACHE_DIRECTORY"));
}

void driver_cache_prepare(const char *folder, int64_t limit_bytes) {
    for (const Vendor *vendor = vendors; vendor < vendors + COUNT_OF(vendors); vendor++) {
        choose_place(vendor, folder);
        choose_size(vendor, limit_bytes);
    }
}

static FTS *open_tree(char *path) {
    return fts_open((char *[]){path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
}

static void list_entries(char *cache, int entry_level, Listing *listing) {
    FTS *tree = open_tree(cache);
    for (const FTSENT *node; tree && (node = fts_read(tree));) {
        bool is_file = node->fts_info == FTS_F;
        if (!is_file && node->fts_info != FTS_D)
            continue;
        /* A file above the entries is a temporary one, which a killed worker left. */
        if (node->fts_level == entry_level || (is_file && node->fts_level < entry_level))
            APPEND(listing->entries, listing->count)->path = xstrdup(node->fts_path);
        else if (node->fts_level < entry_level || !listing->count)
            continue;
        DefectEntry *entry = &listing->entries[listing->count - 1];
        const struct stat *status = node->fts_statp;
        /* Listing a folder changes its access time, so only files tell of use. */
        int64_t used = status->st_atime > status->st_mtime ? status->st_atime : status->st_mtime;
        if (is_file && used > entry->used)
            entry->used = used;
        entry->bytes += status->st_blocks * 512;
        listing->bytes += status->st_blocks * 512;
    }
    if (tree)
        fts_close(tree);
}

static void delete_tree(char *path) {
    FTS *tree = open_tree(path);
    for (const FTSENT *node; tree && (node = fts_read(tree));)
        if (node->fts_info == FTS_DP)
            rmdir(node->fts_path);
        else if (node->fts_info != FTS_D)
            unlink(node->fts_path);
    if (tree)
        fts_close(tree);
}

static int by_use(const void *a, const void *b) {
    int64_t first = ((const DefectEntry *)a)->used, second = ((const DefectEntry *)b)->used;
    return (first > second) - (first < second);
}

void driver_cache_trim(const char *folder, int64_t limit_bytes) {
    Listing listing = {0};
    for (const Vendor *vendor = vendors; vendor < vendors + COUNT_OF(vendors); vendor++) {
        char *cache = place_of(vendor);
        if (vendor->entry_level && is_own(cache, folder))
            list_entries(cache, vendor->entry_level, &listing);
        free(cache);
    }
    if (listing.count)
        qsort(listing.entries, listing.count, sizeof(DefectEntry), by_use);
    for (size_t i = 0; i < listing.count; i++) {
        if (listing.bytes > limit_bytes) {
            delete_tree(listing.entries[i].path);
            listing.bytes -= listing.entries[i].bytes;
        }
        free(listing.entries[i].path);
    }
    free(listing.entries);
}
