#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/device_selection.h"
#include "cli/event_loop.h"
#include "cli/fault_reports.h"
#include "cli/junit.h"
#include "cli/report_folder.h"
#include "cli/run_text.h"
#include "cli/terminal.h"
#include "common/model/fuzz_result.h"
#include "common/util/log.h"
#include "common/util/paths.h"
#include "common/util/random.h"
#include "runner/run/check_list.h"
#include "settings/config.h"

/* A short --timeout is meant for checks, and must not make a healthy driver look broken. */
#define SHORTEST_DISCOVERY_NS (10 * NS_PER_SECOND)

static int64_t discovery_timeout_ns(const Options *options) {
    return !options->timeout_ns                          ? DISCOVERY_DEFAULT_TIMEOUT_NS
           : options->timeout_ns < SHORTEST_DISCOVERY_NS ? SHORTEST_DISCOVERY_NS
                                                         : options->timeout_ns;
}

/* EXIT_USAGE for a wrong selector, and EXIT_NO_ANSWER if a report could not be written. */
static ExitStatus test_devices(const Options *options, const json_t *catalogue, const TextList *checks,
                               const KnownDefects *defects, MultiRun *multi) {
    const char *selector = options->devices.bytes ? options->devices.bytes : "gpu";
    RunRequest request = {
        .profile = options->profile,
        .seed = options->has_seed ? options->seed : random_fresh_seed(),
        .checks = checks,
        .timeout_ns = options->timeout_ns,
        .named = &options->checks,
        .duration_ns =
            options->duration_ns ? options->duration_ns : profile_default_duration_ns(options->profile),
        .fuzz = {.jobs = options->jobs, .programs = options->limit, .reduces_hangs = options->reduce_hangs},
        .defects = defects,
        .thorough = options->report != NULL,
        .ignore_use = options->force};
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
    FaultReportOptions evidence = {options->report, options->anonymous, catalogue, loop, request};
    bool reported = !options->report || fault_reports_write(&evidence, multi);
    device_selection_clear(&selection);
    event_loop_close(loop);
    return refused ? EXIT_USAGE : reported ? EXIT_OK : EXIT_NO_ANSWER;
}

/* With those that `gpuvet accept` gave to a daemon on this machine. */
static KnownDefects *open_defects(const Options *options, Problem *problem) {
    Config config = {0};
    TextList folders = {0};
    bool valid = config_read_file(&config, options->config, CONFIG_LOCATION, problem);
    /* The usual file may be wrong, or not for this user to read, and testing does not need it. */
    if (!valid && !options->config)
        log_warning("%s", problem->text);
    if (options->state_dir || config.state_dir)
        text_list_add(&folders, options->state_dir ? options->state_dir : config.state_dir);
    else
        paths_list_state_dirs(&folders);
    KnownDefects *defects =
        valid || !options->config ? known_defects_open(options->known_defects, problem) : NULL;
    for (size_t i = 0; defects && i < folders.count; i++)
        if (!known_defects_add_accepted(defects, folders.items[i], problem)) {
            known_defects_close(defects);
            defects = NULL;
        }
    text_list_clear(&folders);
    config_clear(&config);
    return defects;
}

static void add_json(const MultiRun *multi, Text *out) {
    json_t *runs = json_array();
    for (size_t i = 0; i < multi->run_count; i++)
        json_array_append_new(runs, run_to_json(multi->runs[i], RUN_WITH_RESULTS));
    size_t count;
    Untested *cards = multi_run_list_untested(multi, &count);
    json_t *untested = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(untested, untested_to_json(&cards[i]));
    free(cards);
    terminal_add_json(out, json_pack("{so so}", "runs", runs, "untested", untested));
}

static ExitStatus run_checks(const Options *options, Text *out) {
    if (options->duration_ns && !profile_has_duration(options->profile)) {
        log_error("the profile %s has no duration; leave out --duration, or add --profile soak, hunt or fuzz",
                  profile_name(options->profile));
        return EXIT_USAGE;
    }
    if ((options->jobs || options->limit || options->reduce_hangs) && options->profile != PROFILE_FUZZ) {
        log_error("--jobs, --limit and --reduce-hangs are for generated kernels; leave them out, or add "
                  "--profile fuzz");
        return EXIT_USAGE;
    }
    if (options->jobs > FUZZ_MAX_JOBS) {
        log_error("--jobs: %d is the most", FUZZ_MAX_JOBS);
        return EXIT_USAGE;
    }
    if (options->json && options->junit) {
        log_error("--json and --junit both want the standard output; leave out one of them");
        return EXIT_USAGE;
    }
    if (options->anonymous && !options->report) {
        log_error("--anonymous is for the files that --report writes; add --report DIR");
        return EXIT_USAGE;
    }
    Problem problem;
    ExitStatus testing = EXIT_OK;
    TextList checks = {0};
    MultiRun multi = {0};
    KnownDefects *defects = NULL;
    ExitStatus status = EXIT_USAGE;
    json_t *catalogue = check_list_load(&problem);
    if (catalogue && check_list_select(catalogue, options->profile, &options->checks, &checks, &problem) &&
        (!options->report || report_folder_make(options->report, &problem)))
        defects = open_defects(options, &problem);
    if (defects) {
        testing = test_devices(options, catalogue, &checks, defects, &multi);
        known_defects_close(defects);
    } else {
        log_error("%s", problem.text);
    }
    if ((defects && testing != EXIT_USAGE) || !catalogue) {
        status = multi_run_exit_status(&multi);
        status = status == EXIT_OK ? testing : status;
        if (options->json)
            add_json(&multi, out);
        else if (options->junit)
            junit_add(out, &multi);
        else
            run_text_add(out, terminal_display(STDOUT_FILENO), &multi, options->timeout_ns);
    }
    multi_run_clear(&multi);
    text_list_clear(&checks);
    json_decref(catalogue);
    return status;
}

const Command run_command = {
    .name = "run",
    .summary = "Test devices now, without the daemon",
    .details = "Devices are tested in parallel, with one seed. Nothing is stored. The table gives each "
               "check's result, how many values were compared with the host's, and the time in the compiler "
               "(BUILD), "
               "on the device (KERNEL) and in all (WALL).\n"
               "Exit status: 0 with no fault but known defects, 1 with another fault, 2 on wrong usage, "
               "3 if a selected device was not tested (busy, unlisted, or every check skipped), or the "
               "report of a known defect could not be written.",
    .flags =
        (const Flag[]){
            {FLAG_DEVICES, "gpu, cpu, all, or ids, PCI addresses, UUIDs, serial numbers and name patterns, "
                           "with commas between them; '!' before one "
                           "leaves it out. Default: gpu."},
            {FLAG_CHECK, "Run only these checks of the profile: a name, a family or a glob such as "
                         "'offset.*'. Repeat it, or use "
                         "commas, for more. quick skips a check that is known to crash the driver, unless "
                         "you give its full name."},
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
            {FLAG_STATE_DIR,
             "The daemon's state directory, whose accepted defects count here too. Default: the usual ones."},
            {FLAG_CONFIG, "The daemon's configuration, which may name its state directory."},
            {FLAG_FORCE,
             "Test a GPU even though another process is using it. That may slow or starve the other."},
            {FLAG_JSON, "Print {\"runs\": [...], \"untested\": [...]}, with all the evidence."},
            {FLAG_JUNIT, "Print JUnit XML: a suite for each device, and a case for each check."},
            {FLAG_REPORT,
             "For each fault, known or not, write reproducer.c and report.md to DIR/DEVICE/CHECK."},
            {FLAG_ANONYMOUS,
             "Leave the host's name and the card's identity out of those reports. DEVICE is then "
             "device-1 and so on."},
            {0},
        },
    .execute = run_checks,
};
