#include <errno.h>
#include <signal.h>
#include <string.h>

#include "cli/arguments.h"
#include "cli/help.h"
#include "core/temp.h"
#include "core/text.h"
#include "tune/record/watch.h"

static const Command *find_command(const char *name)
{
    const char *names = NULL;
    for (const Command *const *command = COMMANDS; *command; command++) {
        if (text_equal((*command)->name, name))
            return *command;
        names = temp_join(names, ", ", (*command)->name);
    }
    tell("unknown command '%.100s'; choose from %s; see `wgprobe --help`", name, names);
    return NULL;
}

static ExitStatus run_parsed(const Command *command, const char *const *words)
{
    Arguments arguments;
    Error error;
    if (!arguments_parse(command, words, &arguments, &error)) {
        tell("%s; see `wgprobe %s --help`", error.message, command->name);
        return EXIT_BAD_INPUT;
    }
    if (!arguments.wants_help)
        return command_run(&arguments);

    help_print_command(stdout, command);
    return EXIT_DONE;
}

static ExitStatus dispatch(const char *const *words)
{
    bool help = text_equal(words[0], "help") || text_equal(words[0], "--help") ||
                text_equal(words[0], "-h");
    if (!words[0] || (help && !words[1])) {
        help_print_overview(help ? stdout : stderr);
        return help ? EXIT_DONE : EXIT_BAD_INPUT;
    }
    if (text_equal(words[0], "--version")) {
        puts("wgprobe " WGPROBE_VERSION);
        return EXIT_DONE;
    }

    const Command *command = find_command(words[help ? 1 : 0]);
    if (!command)
        return EXIT_BAD_INPUT;
    return run_parsed(command, help ? (const char *const[]){command->name, "--help", NULL} : words);
}

int main(int argc, char **argv)
{
    watch_note_signals();

    /* A file-size limit then fails a write as a full disk does. */
    signal(SIGXFSZ, SIG_IGN);

    /* An ignored SIGCHLD is inherited, and would discard the exit status of every child. */
    signal(SIGCHLD, SIG_DFL);

    ExitStatus status = dispatch((const char *const *)argv + (argc > 0));

    if (fflush(stdout) != 0 || ferror(stdout)) {
        tell("cannot write the output: %s", strerror(errno));
        status = EXIT_BAD_INPUT;
    }
    return (int)status;
}
