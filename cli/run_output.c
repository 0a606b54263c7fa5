#include "cli/run_output.h"

#include <stdlib.h>
#include <unistd.h>

#include "cli/junit.h"
#include "cli/output_file.h"
#include "cli/run_problems.h"
#include "cli/run_text.h"
#include "cli/terminal.h"
#include "common/util/log.h"
#include "runner/defects/expectations.h"

bool run_output_check_files(const Options *options, Problem *problem) {
    return output_file_check(options->json_file, problem) &&
           output_file_check(options->junit_file, problem) &&
           output_file_check(options->write_expectations, problem);
}

/* NULL if no flag chose variants. */
static json_t *selection_to_json(const Options *options) {
    return options->variants.count || options->excluded.count
               ? json_pack("{so so}", "variant", json_text_list(&options->variants), "exclude",
                           json_text_list(&options->excluded))
               : NULL;
}

static char *write_json(const MultiRun *multi) {
    json_t *runs = json_array();
    for (size_t i = 0; i < multi->run_count; i++)
        json_array_append_new(runs, run_to_json(multi->runs[i], RUN_WITH_RESULTS));
    size_t count;
    Untested *cards = multi_run_list_untested(multi, &count);
    json_t *untested = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(untested, untested_to_json(&cards[i]));
    free(cards);
    Text text = {0};
    terminal_add_json(&text, json_pack("{so so so* sO*}", "runs", runs, "untested", untested, "selection",
                                       selection_to_json(multi->options), "problems",
                                       json_array_size(multi->problems) ? multi->problems : NULL));
    return text_take(&text);
}

/* A run that tested less than it should have would erase the entries of the rest. */
static bool write_expectations(const MultiRun *multi, const char *path) {
    size_t untested;
    free(multi_run_list_untested(multi, &untested));
    bool has_wrong_file = false;
    for (size_t i = 0; i < json_array_size(multi->problems); i++)
        has_wrong_file |=
            text_equal(json_get_text(json_array_get(multi->problems, i), "kind"), PROBLEM_WRONG_FILE);
    if (multi->run_count && !untested && !has_wrong_file)
        return output_file_write(path, expectations_write(multi->runs, multi->run_count));
    log_error("%s is left as it was, since %s", path,
              has_wrong_file ? "a check's file is wrong" : "not every device was tested");
    return false;
}

bool run_output_write(const MultiRun *multi, Text *out) {
    const Options *options = multi->options;
    char *printed = options->json ? write_json(multi) : options->junit ? junit_write(multi) : NULL;
    if (printed)
        text_add(out, printed);
    else
        run_text_add(out, terminal_display(STDOUT_FILENO), multi, options->timeout_ns);
    free(printed);
    bool written = !options->json_file || output_file_write(options->json_file, write_json(multi));
    written &= !options->junit_file || output_file_write(options->junit_file, junit_write(multi));
    written &= !options->write_expectations || write_expectations(multi, options->write_expectations);
    return written;
}

static void list_variants(const Run *run, json_t *list) {
    for (const Result *result = run->results; result < run->results + run->result_count; result++)
        for (const VariantResult *each = result->variants; each < result->variants + result->variant_count;
             each++)
            if (!each->message || !*each->message)
                json_array_append_new(list,
                                      json_pack("{so so so}", "device", json_text(run->device.id), "check",
                                                json_text(result->check), "variant", json_text(each->name)));
}

void run_output_list(const MultiRun *multi, Text *out) {
    json_t *list = json_array(), *entry;
    for (size_t i = 0; i < multi->run_count; i++)
        list_variants(multi->runs[i], list);
    if (multi->options->json) {
        terminal_add_json(out, json_pack("{so}", "variants", list));
        return;
    }
    size_t i;
    json_array_foreach(list, i, entry) {
        const char *variant = json_get_text(entry, "variant");
        if (multi->run_count > 1)
            text_printf(out, "%s\t", json_get_text(entry, "device"));
        text_printf(out, "%s%s%s\n", json_get_text(entry, "check"), variant ? ":" : "",
                    variant ? variant : "");
    }
    json_decref(list);
}
