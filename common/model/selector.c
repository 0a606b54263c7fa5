#include "common/model/selector.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define HEX_DIGITS "0123456789abcdefABCDEF"

/* CUDA lets the start of a UUID stand for the whole. */
enum { SHORTEST_UUID_DIGITS = 8 };

typedef struct {
    const char *text;
    bool excludes;
} Term;

static void remove_all(char *text, const char *unwanted) {
    size_t length = strlen(unwanted);
    while ((text = strstr(text, unwanted)))
        memmove(text, text + length, strlen(text + length) + 1);
}

/* Reads one piece of the list, in place. Quotes mean nothing, wherever they stand. */
static Term read_term(char *piece) {
    static const char *const quotes[] = {"\"", "'", "“", "”", "‘", "’"};
    for (size_t i = 0; i < COUNT_OF(quotes); i++)
        remove_all(piece, quotes[i]);
    char *text = text_trim(piece);
    bool excludes = *text == '!';
    return (Term){text_trim(text + excludes), excludes};
}

bool selector_validate(const char *selector, Problem *problem) {
    TextList pieces = {0};
    text_list_split(&pieces, selector, ",");
    bool valid = pieces.count, excludes_list = false;
    for (size_t i = 0; i < pieces.count; i++) {
        /* In !"a,b" the "!" would apply to a alone, and b would be tested. */
        const char *piece = pieces.items[i], *quote = *piece == '!' ? piece + 1 + strspn(piece + 1, " ") : "";
        excludes_list |= (*quote == '"' || *quote == '\'') && !strchr(quote + 1, *quote);
        valid &= *read_term(pieces.items[i]).text != '\0';
    }
    text_list_clear(&pieces);
    if (excludes_list)
        return problem_set(problem, "'%.60s' has a quoted list after '!'; put a '!' before each device",
                           selector);
    return valid ||
           problem_set(problem, "'%.60s' selects no devices; give gpu, all, or ids and name patterns",
                       selector);
}

static bool glob_matches(const char *pattern, const char *text) {
    return *text && fnmatch(pattern, text, FNM_CASEFOLD) == 0;
}

static const char *after_prefix(const char *text, const char *prefix) {
    return strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

/* Takes [DOMAIN:]BUS:DEVICE[.FUNCTION]. As for `lspci -s`, a part that is left out matches any value. */
static bool address_matches(const char *term, const char *address) {
    /* The kernel's Xid lines have the first prefix, and lshw has the second. */
    term = after_prefix(after_prefix(term, "PCI:"), "pci@");
    const char *bus = strchr(address, ':'), *first = strchr(term, ':');
    if (!bus || !first)
        return false;
    if (strchr(first + 1, ':')) {
        if (first == term || term + strspn(term, HEX_DIGITS) != first ||
            strtoull(term, NULL, 16) != strtoull(address, NULL, 16))
            return false;
        term = first + 1;
    }
    size_t length = strlen(term);
    return strncasecmp(term, bus + 1, length) == 0 && (bus[1 + length] == '\0' || bus[1 + length] == '.');
}

static char *uuid_digits(const char *uuid) {
    char *digits = xstrdup(uuid);
    remove_all(digits, "-");
    remove_all(digits, "{");
    remove_all(digits, "}");
    return digits;
}

static bool uuid_matches(const char *term, const char *uuid) {
    term = after_prefix(term, "GPU-"); /* as nvidia-smi prints it */
    char *typed = uuid_digits(term), *whole = uuid_digits(uuid);
    bool starts_it = strlen(typed) >= SHORTEST_UUID_DIGITS && strncasecmp(typed, whole, strlen(typed)) == 0;
    free(typed);
    free(whole);
    return starts_it || glob_matches(term, uuid);
}

/* The daemon keeps a device's first id, which may come from a weaker key than it has now. */
static bool id_matches(const char *term, const Device *device) {
    for (KeyKind kind = 0; kind < KEY_KIND_COUNT; kind++) {
        char alias[DEVICE_ID_SIZE];
        device_id_for_key(device, device->keys[kind], alias);
        if (*device->keys[kind] && strcasecmp(term, alias) == 0)
            return true;
    }
    return glob_matches(term, device->id);
}

/* Whoever writes "1" means a card's number, and not every card with a 1 in its name. */
static bool name_matches(const char *term, const char *name) {
    bool is_small_number = strlen(term) <= 2 && !term[strspn(term, "0123456789")];
    return glob_matches(term, name) || (!is_small_number && strcasestr(name, term));
}

/* DEVICE_TYPE_COUNT if the term names no type. */
static DeviceType type_named(const char *term) {
    DeviceType type = 0;
    while (type < DEVICE_TYPE_COUNT && strcasecmp(term, device_type_name(type)) != 0)
        type++;
    return type;
}

static bool term_matches(const char *term, const Device *device) {
    if (strcasecmp(term, "all") == 0)
        return true;
    if (type_named(term) != DEVICE_TYPE_COUNT)
        return device->type == type_named(term);
    return id_matches(term, device) || uuid_matches(term, device->uuid) ||
           address_matches(term, device->pci) || glob_matches(term, device->pci) ||
           glob_matches(term, device->card.serial) || name_matches(term, device->name);
}

bool selector_matches(const char *selector, const Device *device) {
    TextList pieces = {0};
    text_list_split(&pieces, selector, ",");
    bool has_inclusion = false, included = false, excluded = false;
    for (size_t i = 0; i < pieces.count; i++) {
        Term term = read_term(pieces.items[i]);
        has_inclusion |= !term.excludes;
        *(term.excludes ? &excluded : &included) |= term_matches(term.text, device);
    }
    text_list_clear(&pieces);
    return !excluded && (has_inclusion ? included : device->type == DEVICE_GPU);
}

bool selector_find_unmatched(const char *selector, const Device *devices, size_t count, Problem *problem) {
    bool selects_any = false, found = false;
    for (size_t i = 0; i < count; i++)
        selects_any |= selector_matches(selector, &devices[i]);
    TextList pieces = {0};
    text_list_split(&pieces, selector, ",");
    for (size_t piece = 0; !found && piece < pieces.count; piece++) {
        Term term = read_term(pieces.items[piece]);
        bool is_kind = strcasecmp(term.text, "all") == 0 || type_named(term.text) != DEVICE_TYPE_COUNT;
        found = !is_kind || (!term.excludes && selects_any);
        for (size_t i = 0; found && i < count; i++)
            found = !term_matches(term.text, &devices[i]);
        if (found)
            problem_set(problem,
                        "'%s%.60s' matches no device; give an id, PCI address, UUID, serial number or name "
                        "from `gpuvet devices`",
                        term.excludes ? "!" : "", term.text);
    }
    text_list_clear(&pieces);
    return found;
}
