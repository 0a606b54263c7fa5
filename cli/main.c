#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/event_loop.h"
#include "cli/terminal.h"
#include "common/util/log.h"
#include "settings/suggest.h"

static const Command *const commands[] = {
    &run_command,       &qualify_command, &devices_command,     &checks_command, &status_command,
    &health_command,    &history_command, &trigger_command,     &pause_command,  &resume_command,
    &clear_command,     &accept_command,  &acknowledge_command, &forget_command, &replay_command,
    &report_command,    &export_command,  &compare_command,     &backup_command, &notify_test_command,
    &kubernetes_command};

static void describe_program(Text *out) {
    Display display = terminal_prose_display(STDOUT_FILENO);
    text_add(out, "usage: gpuvet COMMAND [FLAG]...\n\n"
                  "Tests whether every GPU in this machine still computes the right answers.\n\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        text_add(out, "  ");
        display_add(out, display, STYLE_BOLD, commands[i]->name);
        text_printf(out, "%*s%s\n", 13 - (int)strlen(commands[i]->name), "", commands[i]->summary);
    }
    text_add(out,
             "\n`gpuvet COMMAND --help` lists a command's flags; `gpuvet --version` gives the version.\n");
}

static void describe_command(const Command *command, Text *out) {
    Display display = terminal_prose_display(STDOUT_FILENO);
    text_printf(out, "usage: gpuvet %s", command->name);
    for (size_t i = 0; i < command->operand_count; i++)
        text_printf(out, " [[--%s] %s]", command->flags[i].name, command->flags[i].placeholder);
    text_printf(out, "%s [FLAG]...\n\n%s.\n\n", command->repeats_operand ? "..." : "", command->summary);
    flag_parser_add_help(command->flags, display, out);
    text_add(out, "\n");
    display_paragraph(out, display, STYLE_PLAIN, 0, command->details);
}

static void refuse_command(const char *name) {
    Text choices = {0}, guesses = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        text_printf(&choices, "%s%s", i ? ", " : "", commands[i]->name);
        if (name && suggest_is_close(name, commands[i]->name))
            text_printf(&guesses, "%s%s", guesses.length ? " or " : "", commands[i]->name);
    }
    if (!name)
        log_error("a command is missing; give one of %s, or see `gpuvet --help`", choices.bytes);
    else if (guesses.length)
        log_error("'%.60s' is not a command; try %s, or see `gpuvet --help`", name, guesses.bytes);
    else if (*name == '-')
        log_error("'%.60s' is not a command; put the command before its flags, or see `gpuvet --help`", name);
    else
        log_error("'%.60s' is not a command; start with one of %s, or see `gpuvet --help`", name,
                  choices.bytes);
    free(choices.bytes);
    free(guesses.bytes);
}

/* NULL, after logging an error, if there is none. */
static const Command *find_command(const char *name) {
    /* Only the daemon runs this one, so the help does not list it. */
    if (text_equal(name, notify_post_command.name))
        return &notify_post_command;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (text_equal(name, commands[i]->name))
            return commands[i];
    refuse_command(name);
    return NULL;
}

static bool refuse_argument(const char *program, const UnknownArgument *argument, Problem *problem) {
    static const char *const kinds[] = {"argument", "second argument", "third argument"};
    const char *guess = argument->guess;
    return problem_set(problem, "%s takes no %s '%.60s'; %s%s%ssee `%s --help`", program + strlen("gpuvet "),
                       *argument->text == '-' ? "flag" : kinds[argument->operands_before], argument->text,
                       guess ? "try --" : "", guess ? guess : "", guess ? ", or " : "", program);
}

static bool read_options(const Command *command, char **arguments, Options *options, Problem *problem) {
    char program[32];
    snprintf(program, sizeof program, "gpuvet %s", command->name);
    FlagSyntax syntax = {program, command->flags, command->operand_count, refuse_argument,
                         command->repeats_operand};
    return flag_parser_read(&syntax, arguments, options, &options->help, problem);
}

static ExitStatus dispatch(char **arguments, Text *out) {
    const char *first = arguments[0];
    if (text_equal(first, "--version") || text_equal(first, "version")) {
        text_add(out, PACKAGE_STRING "\n");
        return EXIT_OK;
    }
    bool help = text_equal(first, "--help") || text_equal(first, "-h") || text_equal(first, "help");
    if (help && !arguments[1]) {
        describe_program(out);
        return EXIT_OK;
    }
    arguments += help;
    const Command *command = find_command(arguments[0]);
    if (!command)
        return EXIT_USAGE;

    Options options = {.help = help};
    Problem problem;
    ExitStatus status = EXIT_OK;
    if (!read_options(command, arguments + 1, &options, &problem)) {
        log_error("%s", problem.text);
        status = command->refuse ? command->refuse(problem.text, out) : EXIT_USAGE;
    } else if (options.help) {
        describe_command(command, out);
    } else {
        status = command->execute(&options, out);
    }
    options_clear(&options);
    return status;
}

/* If a standard stream is closed, the next pipe or socket would get its number. /dev/null is opened
 * read-only there, so that writing to the stream still fails. */
static void reserve_standard_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            return;
}

static bool write_output(const Text *out) {
    if (!out->length || (fwrite(out->bytes, 1, out->length, stdout) == out->length && fclose(stdout) == 0))
        return true;
    log_error("cannot write to standard output: %s; send it somewhere else", strerror(errno));
    return false;
}

int main(int argc, char **argv) {
    reserve_standard_streams();
    /* A parent may have left it ignored, and the kernel would then discard each worker's exit status. */
    signal(SIGCHLD, SIG_DFL);
    Text out = {0};
    ExitStatus status = dispatch(argv + (argc > 0), &out);
    if (!write_output(&out) && status == EXIT_OK)
        status = EXIT_NO_ANSWER;
    free(out.bytes);
    event_loop_die_if_interrupted();
    return (int)status;
}
