#include "runner/icd.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "runner/folder.h"

enum { MAX_DRIVERS = 32 };

static const char *default_folder(void) {
    const char *folder = getenv("OPENCL_VENDOR_PATH");
    return folder && *folder ? folder : "/etc/OpenCL/vendors";
}

const char *icd_vendors_path(void) {
    const char *path = getenv("OCL_ICD_VENDORS");
    return path && *path ? path : default_folder();
}

static void add_library(TextList *libraries, const char *library) {
    if (!text_list_has(libraries, library) && libraries->count < MAX_DRIVERS)
        text_list_add(libraries, library);
}

static void add_icd_file(const char *path, TextList *libraries, TextList *unreadable) {
    char line[1024] = "";
    struct stat status;
    /* Opening a FIFO would block the daemon. */
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    const char *library = file && fgets(line, sizeof line, file) ? text_trim(line) : "";
    if (*library)
        add_library(libraries, library);
    else
        text_list_add(unreadable, path);
    if (file)
        fclose(file);
}

void icd_list(TextList *libraries, TextList *unreadable) {
    const char *path = icd_vendors_path(), *extra = getenv("OCL_ICD_FILENAMES");
    TextList files = {0}, named = {0};
    if (folder_list(path, "*.icd", &files)) {
        /* A folder, as usual. */
    } else if (fnmatch("*.icd", path, 0) == 0) {
        *APPEND(files.items, files.count) =
            strchr(path, '/') ? xstrdup(path) : xasprintf("%s/%s", default_folder(), path);
    } else if (fnmatch("*.so*", path, 0) == 0) {
        text_list_add(&named, path);
    }
    text_list_split(&named, extra ? extra : "", ":");
    for (size_t i = 0; i < files.count; i++)
        add_icd_file(files.items[i], libraries, unreadable);
    for (size_t i = 0; i < named.count; i++)
        add_library(libraries, named.items[i]);
    text_list_clear(&files);
    text_list_clear(&named);
}
