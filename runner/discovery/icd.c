#include "runner/discovery/icd.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/model/device.h"
#include "common/util/files.h"

enum { LIBRARY_SIZE = sizeof(((Device *)0)->library) };

static const char *default_folder(void) {
    const char *folder = getenv("OPENCL_VENDOR_PATH");
    return folder && *folder ? folder : "/etc/OpenCL/vendors";
}

const char *icd_vendors_path(void) {
    const char *path = getenv("OCL_ICD_VENDORS");
    return path && *path ? path : default_folder();
}

static void add_library(TextList *libraries, const char *library) {
    if (!text_list_has(libraries, library))
        text_list_add(libraries, library);
}

/* The library on the first line, or NULL if Device.library could not hold it unchanged. */
static const char *library_in(char *bytes, size_t size) {
    size_t length = strcspn(bytes, "\n");
    if (length >= LIBRARY_SIZE || (length < size && bytes[length] != '\n'))
        return NULL;
    bytes[length] = '\0';
    const char *library = text_trim(bytes);
    char recorded[LIBRARY_SIZE];
    text_copy_line(recorded, sizeof recorded, library);
    return *library && text_equal(recorded, library) ? library : NULL;
}

static void add_icd_file(const char *path, TextList *libraries, TextList *unreadable) {
    char bytes[LIBRARY_SIZE + 1] = "";
    FILE *file = files_open_regular(path);
    const char *library = file ? library_in(bytes, fread(bytes, 1, LIBRARY_SIZE, file)) : NULL;
    if (library)
        add_library(libraries, library);
    else
        text_list_add(unreadable, path);
    if (file)
        fclose(file);
}

void icd_list(TextList *libraries, TextList *unreadable) {
    const char *path = icd_vendors_path(), *extra = getenv("OCL_ICD_FILENAMES");
    TextList files = {0}, named = {0};
    if (files_list(path, "*.icd", &files)) {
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
