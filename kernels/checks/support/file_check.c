#include "kernels/checks/support/file_check.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/log.h"
#include "kernels/checks/support/file_case.h"
#include "kernels/harness/source.h"

typedef struct {
    Check check; /* first, so that the check leads here */
    char *name, *text;
    CheckFile *file; /* NULL if it is wrong */
    Problem problem;
    bool is_custom;
} FileCheck;

/* As cl-program-tester chooses: OpenCL 3.0 has OpenCL C 1.2, but need not have 2.0. */
static unsigned choose_version(const CheckFile *file, const Device *device) {
    unsigned newest = (unsigned)device->limits.c_version / 10;
    unsigned version = newest >= 30 && file->version_min < 30 ? 12 : newest;
    return file->version_max ? MIN(version, file->version_max) : version;
}

static char *make_options(const CheckFile *file, unsigned version) {
    const char *own = file->options ? file->options : "";
    return version <= 10 || strstr(own, "-cl-std")
               ? xstrdup(own)
               : xasprintf("%s%s-cl-std=CL%u.%u", own, *own ? " " : "", version / 10, version % 10);
}

/* The caller frees it. */
static char *explain_skip(const FileCheck *own, const Plan *plan) {
    const CheckFile *file = own->file;
    const DriverFacts *facts = plan->facts;
    if (!file)
        return xstrdup(own->problem.text);
    if (choose_version(file, plan->device) < file->version_min)
        return xasprintf("the device lacks OpenCL C %u.%u", file->version_min / 10, file->version_min % 10);
    if (!check_file_regex_matches(file->platform_regex, plan->device->platform))
        return xasprintf("it is only for platforms that match %s", file->platform_regex);
    if (facts && !check_file_regex_matches(file->device_regex, facts->device_name))
        return xasprintf("it is only for devices that match %s", file->device_regex);
    for (size_t i = 0; facts && i < file->abilities.count; i++)
        if (!text_list_has(&facts->abilities, file->abilities.items[i]))
            return xasprintf("the device lacks %s", file->abilities.items[i]);
    return NULL;
}

static void plan_file(Plan *plan) {
    const FileCheck *own = (const FileCheck *)plan->check;
    const CheckFile *file = own->file;
    char *skip_reason = explain_skip(own, plan);
    if (skip_reason) {
        Variant *variant = plan_variant(plan, "%s", "");
        variant->skip_reason = variant->owned = skip_reason;
        return;
    }
    for (size_t i = 0; i < MAX(file->test_count, 1); i++) {
        const FileTest *test = file->test_count ? &file->tests[i] : NULL;
        Variant *variant = plan_variant(plan, "%s", test ? test->name : "");
        variant->data = test;
        variant->expects = test ? (test->expects_mismatch ? EXPECT_MISMATCH : EXPECT_VALUES)
                           : file->expects_refusal ? EXPECT_REFUSAL
                                                   : EXPECT_BUILD;
        variant->options = variant->owned =
            own->is_custom ? make_options(file, choose_version(file, plan->device)) : xstrdup(file->options);
    }
}

static void make(Case *test, CaseContext *context) {
    file_case_make(test, context, context->variant->data);
}

static Check *finish(FileCheck *own, const char *name) {
    own->name = xstrdup(name);
    own->check = (Check){.name = own->name,
                         .description = own->file && own->file->name ? own->file->name : "",
                         .text = own->text,
                         .plan = plan_file,
                         .make = make};
    return &own->check;
}

Check *file_check_open_built_in(const char *name, const char *file) {
    FileCheck *own = xcalloc(1, sizeof *own);
    own->file = check_file_parse(file, source_file_text(file), &own->problem);
    if (!own->file) {
        log_error("%s", own->problem.text);
        abort();
    }
    const char *code = own->file->code_after;
    own->text = source_expand_text(code + strspn(code, "\n"));
    return finish(own, name);
}

Check *file_check_open_custom(const char *name, const json_t *entry) {
    FileCheck *own = xcalloc(1, sizeof *own);
    own->is_custom = true;
    problem_set(&own->problem, "%s", entry ? json_get_text_or_empty(entry, "problem") : "its file is gone");
    if (json_get_text(entry, "text"))
        own->file = check_file_parse(name, json_get_text(entry, "text"), &own->problem);
    const CheckFile *file = own->file;
    /* The comment is left out, and the compiler's messages still have the file's line numbers. */
    if (file && *file->code_before)
        own->text = xasprintf(SOURCE_AS_WRITTEN "1\n%s\n#line %d\n%s", file->code_before, file->line_after,
                              file->code_after);
    else if (file)
        own->text = xasprintf(SOURCE_AS_WRITTEN "%d\n%s", file->line_after, file->code_after);
    return finish(own, name);
}

void file_check_close(Check *check) {
    FileCheck *own = (FileCheck *)check;
    check_file_free(own->file);
    free(own->text);
    free(own->name);
    free(own);
}
