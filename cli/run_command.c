#include <stdlib.h>

#include "cli/device_selection.h"
#include "cli/event_loop.h"
#include "cli/fault_reports.h"
#include "cli/report_folder.h"
#include "cli/run_output.h"
#include "cli/run_problems.h"
#include "common/model/fuzz_result.h"
#include "common/model/variant_pattern.h"
#include "common/util/log.h"
#include "common/util/random.h"
#include "runner/run/check_list.h"

/* A short --timeout is meant for checks, and must not make a healthy driver look broken. */
#define SHORTEST_DISCOVERY_NS (10 * NS_PER_SECOND)

static int64_t discovery_timeout_ns(const Options *options) {
    return !options->timeout_ns                          ? DISCOVERY_DEFAULT_TIMEOUT_NS
           : options->timeout_ns < SHORTEST_DISCOVERY_NS ? SHORTEST_DISCOVERY_NS
                                                         : options->timeout_ns;
}

/* EXIT_USAGE for a wrong selector, and EXIT_NO_ANSWER if a report could not be written. */
static ExitStatus test_devices(const Options *options, const LocalChecks *local, const TextList *checks,
                               const TextList *named, const KnownDefects *defects, MultiRun *multi) {
    const char *selector = options->devices.bytes ? options->devices.bytes : "gpu";
    RunRequest request = {
        .profile = options->profile,
        .seed = options->has_seed ? options->seed : random_fresh_seed(),
        .checks = checks,
        .timeout_ns = options->timeout_ns,
        .named = named,
        .duration_ns =
            options->duration_ns ? options->duration_ns : profile_default_duration_ns(options->profile),
        .fuzz = {.jobs = options->jobs, .programs = options->limit, .reduces_hangs = options->reduce_hangs},
        .defects = defects,
        .thorough = options->report != NULL,
        .ignore_use = options->force,
        .files = local->files,
        .selected = &options->variants,
        .excluded = &options->excluded,
        .build_options = options->build_options,
        .label = options->label,
        .lists_left_out = true,
        .only_lists = options->list,
        .tries_all_variants = options->write_expectations != NULL};
    DeviceSelection selection = {0};
    sd_event *loop = event_loop_open();
    bool found = loop && device_selection_for_run(&selection, loop, selector, discovery_timeout_ns(options));
    /* A misspelt "!" term would otherwise test the card that was to be left alone. */
    bool refused = selection.has_unmatched_term && (selection.device_count || selection.unlisted_count);
    if (found && !refused) {
        multi_run_execute(multi, loop, request, selection.devices, selection.device_count);
        multi->unlisted = selection.unlisted;
        multi->unlisted_count = selection.unlisted_count;
        selection.unlisted = NULL;
    }
    multi->options = options;
    multi->files = local->files;
    multi->has_broken_driver = selection.has_broken_driver;
    FaultReportOptions evidence = {options->report, options->anonymous, local->catalogue, loop, request};
    bool reported = !options->report || fault_reports_write(&evidence, multi);
    device_selection_clear(&selection);
    event_loop_close(loop);
    return refused ? EXIT_USAGE : reported ? EXIT_OK : EXIT_NO_ANSWER;
}

static bool check_flags(const Options *options, Problem *problem) {
    bool is_fuzz = options->profile == PROFILE_FUZZ;
    if (options->duration_ns && !profile_has_duration(options->profile))
        return problem_set(
            problem,
            "the profile %s has no duration; leave out --duration, or add --profile soak, hunt or fuzz",
            profile_name(options->profile));
    if ((options->jobs || options->limit || options->reduce_hangs) && !is_fuzz)
        return problem_set(
            problem, "--jobs, --limit and --reduce-hangs are for generated kernels; leave them out, or add "
                     "--profile fuzz");
    if ((options->variants.count || options->excluded.count || options->list || options->build_options) &&
        is_fuzz)
        return problem_set(
            problem, "fuzz makes its own variants and build options; leave out --variant, --exclude, --list "
                     "and --build-options");
    if (options->jobs > FUZZ_MAX_JOBS)
        return problem_set(problem, "--jobs: %d is the most", FUZZ_MAX_JOBS);
    if (options->json && options->junit)
        return problem_set(
            problem,
            "--json and --junit both want the standard output; use --json-file or --junit-file for one");
    if (options->list && (options->junit || options->json_file || options->junit_file ||
                          options->write_expectations || options->report))
        return problem_set(problem,
                           "--list tests nothing, so there are no results to write; it takes only --json");
    if (options->known_defects && (options->expect || options->write_expectations))
        return problem_set(problem, "expectations replace all known defects; leave out --known-defects");
    return !options->anonymous || options->report ||
           problem_set(problem, "--anonymous is for the files that --report writes; add --report DIR");
}

static void add_check_parts(TextList *globs, const TextList *patterns) {
    for (size_t i = 0; i < patterns->count; i++)
        *APPEND(globs->items, globs->count) = variant_pattern_check_part(patterns->items[i]);
}

/* `named` gets the globs that the user gave in any way. */
static bool select_checks(const Options *options, const LocalChecks *local, TextList *named, TextList *checks,
                          Problem *problem) {
    *named = text_list_copy(&options->checks);
    add_check_parts(named, &options->variants);
    for (size_t i = 0; i < local->given.count; i++)
        text_list_add(named, local->given.items[i]);
    for (size_t i = 0; i < options->excluded.count; i++) {
        bool matched = false;
        for (size_t at = 0; at < json_array_size(local->catalogue); at++)
            matched |=
                variant_pattern_matches(options->excluded.items[i],
                                        json_get_text(json_array_get(local->catalogue, at), "name"), NULL);
        if (!matched)
            return problem_set(problem, "--exclude: no check matches '%.60s'; 'gpuvet checks' lists them",
                               options->excluded.items[i]);
    }
    return check_list_select(local->catalogue, options->profile, named, checks, problem);
}

/* `testing` is what test_devices gave. */
static ExitStatus conclude(const MultiRun *multi, ExitStatus testing, Text *out) {
    if (multi->options->list) {
        run_output_list(multi, out);
        return run_problems_exit_status(multi, multi->run_count ? EXIT_OK : EXIT_NO_ANSWER);
    }
    ExitStatus status = multi_run_exit_status(multi);
    bool written = run_output_write(multi, out);
    return run_problems_exit_status(multi, status != EXIT_OK ? status : written ? testing : EXIT_NO_ANSWER);
}

static ExitStatus run_checks(const Options *options, Text *out) {
    Problem problem;
    if (!check_flags(options, &problem)) {
        log_error("%s", problem.text);
        return EXIT_USAGE;
    }
    LocalChecks local;
    TextList named = {0}, checks = {0};
    MultiRun multi = {.options = options};
    KnownDefects *defects = NULL;
    ExitStatus status = local_checks_open(&local, options, &problem);
    if (status == EXIT_OK && !(select_checks(options, &local, &named, &checks, &problem) &&
                               (!options->report || report_folder_make(options->report, &problem)) &&
                               (defects = local_checks_open_defects(&local, options, &problem)) &&
                               run_output_check_files(options, &problem)))
        status = EXIT_USAGE;
    if (status != EXIT_OK) {
        log_error("%s", problem.text);
    } else {
        status = test_devices(options, &local, &checks, &named, defects, &multi);
        multi.problems = run_problems_find(&multi, &local, &checks, defects);
        /* A driver that does not load leaves the selector's term without its device. */
        status = status == EXIT_USAGE && options->bisect ? EXIT_NO_ANSWER : status;
    }
    if (status != EXIT_USAGE)
        status = conclude(&multi, status, out);
    known_defects_close(defects);
    multi_run_clear(&multi);
    text_list_clear(&named);
    text_list_clear(&checks);
    local_checks_clear(&local);
    return status;
}

const Command run_command = {
    .name = "run",
    .summary = "Test devices now, without the daemon",
    .details = "Devices are tested in parallel, with one seed. Nothing is stored. The table gives each "
               "check's result, how many values were compared with the host's, and the time in the compiler "
               "(BUILD), "
               "on the device (KERNEL) and in all (WALL).\n"
               "Exit status: 0 with no fault but known defects, 1 with another fault or an unexpected pass, "
               "2 on wrong "
               "usage or a wrong file, 3 if a selected device was not tested (busy, unlisted, or every check "
               "skipped), or a "
               "file could not be written. With --bisect, 125 stands for not tested.",
    .operand_count = 1,
    .repeats_operand = true,
    .flags =
        (const Flag[]){
            {FLAG_CHECK_FILE,
             "Run the check in this .cl file, and no other unless --check or --variant names it."},
            {FLAG_DEVICES, "gpu, cpu, all, or ids, PCI addresses, UUIDs, serial numbers and name patterns, "
                           "with commas between them; '!' before one "
                           "leaves it out. Default: gpu."},
            {FLAG_CHECK, "Run only these checks of the profile: a name, a family or a glob such as "
                         "'offset.*'. Repeat it, or use "
                         "commas, for more. quick skips a check that is known to crash the driver, unless "
                         "you give its full name."},
            LOCAL_CHECKS_FLAG,
            {FLAG_VARIANT, "Run CHECK:VARIANT, even if quick would not with this seed. Both parts are globs. "
                           "Repeat it for more."},
            {FLAG_EXCLUDE, "Leave out CHECK or CHECK:VARIANT. Both parts are globs. Repeat it for more."},
            {FLAG_LIST, "Test nothing, and list the variants that this run would test."},
            {FLAG_BUILD_OPTIONS, "Add these options to every build, such as -cl-opt-disable."},
            {FLAG_PROFILE, "quick (seconds), deep (every variant and most of the memory), soak (full "
                           "load), hunt (rare faults of single compute units) or fuzz (generated kernels). "
                           "Default: quick."},
            {FLAG_DURATION, "How long soak, hunt or fuzz lasts; it is an error with another profile. "
                            "Default: 1m for soak, else 10m."},
            {FLAG_LIMIT, "End fuzz after this many kernels, if its duration is not up before."},
            {FLAG_JOBS, "How many processes fuzz builds in, for each device. Default: three quarters of the "
                        "cores, shared among the devices, and at most 12."},
            {FLAG_REDUCE_HANGS, "Let fuzz reduce a kernel that hangs a GPU, which hangs it dozens of times. "
                                "Without it, the run ends there."},
            {FLAG_SEED,
             "Decimal or 0x, up to 64 bits. The same seed gives the same inputs. Default: a fresh one."},
            {FLAG_TIMEOUT, "How long one check may take. Default: 2m; 10m in deep; 15s for a build or a "
                           "launch in fuzz. It also "
                           "limits the time for a driver to list its devices, which is 30s by default and "
                           "never under 10s."},
            {FLAG_KNOWN_DEFECTS, "Read more known defects from this folder, in place of known-defects.d in "
                                 "the configuration folder."},
            {FLAG_EXPECT,
             "Expect the faults in this file, and none of the shipped, accepted or other known defects. "
             "An entry that passes, or matches no check, fails the run."},
            {FLAG_WRITE_EXPECTATIONS, "Write this run's faults to that file, for --expect."},
            {FLAG_BISECT, "For `git bisect run`: exit 125 if a driver does not load, a device does not open "
                          "or is not tested."},
            {FLAG_LABEL, "Your own words for the record, such as the driver's commit."},
            {FLAG_STATE_DIR,
             "The daemon's state directory, whose accepted defects count here too. Default: the usual ones."},
            {FLAG_CONFIG,
             "The daemon's configuration, which may name its state directory and the folder of checks."},
            {FLAG_FORCE,
             "Test a GPU even though another process is using it. That may slow or starve the other."},
            {FLAG_JSON, "Print {\"runs\": [...], \"untested\": [...]}, with all the evidence."},
            {FLAG_JUNIT, "Print JUnit XML: a suite for each device, and a case for each check."},
            {FLAG_JSON_FILE, "Write that JSON to a file, whatever is printed."},
            {FLAG_JUNIT_FILE, "Write that XML to a file, whatever is printed."},
            {FLAG_REPORT, "For each fault, known or not, write reproducer.c, report.md and, where it can "
                          "hold the case, a .cl file to DIR/DEVICE/CHECK."},
            {FLAG_ANONYMOUS,
             "Leave the host's name and the card's identity out of those reports. DEVICE is then "
             "device-1 and so on."},
            {0},
        },
    .execute = run_checks,
};
