#include "runner/defects/expectations.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/log.h"
#include "common/util/random.h"
#include "runner/defects/known_defects.h"

/* An entry's name has at most 48 characters: so many of the check's, a dash and eight digits. */
enum { CHECK_IN_NAME = 39 };

/* A glob for just that text. What means something in a glob, a list or the file becomes "?". */
static void add_glob(Text *entry, const char *key, const char *text, bool is_in_list) {
    text_printf(entry, "%s = ", key);
    for (const char *at = text; *at; at++) {
        bool is_plain =
            isalnum((unsigned char)*at) || !strchr(is_in_list ? "*?[\\\"';#, " : "*?[\\\"';#", *at);
        text_append(entry, is_plain && (at > text || isascii(*at)) ? at : "?", 1);
    }
    text_add(entry, "\n");
}

/* Machines name a CPU differently, so a device is named only where that tells it from another. */
static bool needs_device(Run *const *runs, size_t count, const Device *device) {
    for (size_t i = 0; i < count; i++)
        if (text_equal(runs[i]->device.platform, device->platform) &&
            !text_equal(runs[i]->device.name, device->name))
            return true;
    return false;
}

static void add_note(Text *entry, const VariantResult *fault) {
    char note[160];
    text_copy_line(note, sizeof note, fault->message && *fault->message ? fault->message : fault->signature);
    for (char *quote = note; (quote = strchr(quote, '"'));)
        *quote = '\'';
    text_printf(entry, "note = \"%s\"\n", note);
}

static void add_entry(Text *out, TextList *written, const Run *run, bool names_device, const char *check,
                      const VariantResult *fault) {
    if (fault->units.count || !fault->signature || known_defects_is_at_opening(fault->signature)) {
        log_warning("no entry may cover the fault of %s in %s, since %s", run->device.id, check,
                    fault->units.count ? "it is the card's" : "nothing was tested");
        return;
    }
    Text entry = {0};
    add_glob(&entry, "driver", run->device.platform, false);
    if (names_device)
        add_glob(&entry, "device", run->device.name, false);
    add_glob(&entry, "check", check, true);
    if (fault->name)
        add_glob(&entry, "variant", fault->name, true);
    text_printf(&entry, "signature = %s\n", fault->signature);
    if (fault->output_hash && text_equal(fault->signature, SIGNATURE_UNEXPLAINED))
        text_printf(&entry, "output_hash = %s\n", fault->output_hash);
    /* Like cards give the same entry. */
    if (!text_list_has(written, entry.bytes)) {
        text_list_add(written, entry.bytes);
        text_printf(out, "\n[%.*s-%08" PRIx32 "]\n%s", CHECK_IN_NAME, check,
                    (uint32_t)hash_text(0, entry.bytes), entry.bytes);
        add_note(out, fault);
    }
    free(entry.bytes);
}

char *expectations_write(Run *const *runs, size_t run_count) {
    Text out = {0};
    TextList written = {0};
    text_add(&out, "# The faults to expect, for `gpuvet run --expect`.\n");
    for (size_t i = 0; i < run_count; i++) {
        const Run *run = runs[i];
        bool names_device = needs_device(runs, run_count, &run->device);
        for (const Result *result = run->results; result < run->results + run->result_count; result++) {
            VariantResult own = result_as_variant(result);
            const VariantResult *variants = result->variant_count ? result->variants : &own;
            for (size_t v = 0; v == 0 || v < result->variant_count; v++)
                if (outcome_is_fault(variants[v].outcome))
                    add_entry(&out, &written, run, names_device, result->check, &variants[v]);
        }
    }
    text_list_clear(&written);
    return text_take(&out);
}
