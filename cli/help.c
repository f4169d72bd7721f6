#include "cli/help.h"

#include "core/temp.h"
#include "core/text.h"
#include "probes/probes.h"

enum {
    NAME_WIDTH = 15,
    OPTION_WIDTH = 28
};

static void print_item(FILE *out, const char *term, size_t width, const char *meaning)
{
    size_t used = 2 + text_width(term);
    if (used + 2 > width)
        fprintf(out, "  %s\n%*s", term, (int)width, "");
    else
        fprintf(out, "  %s%*s", term, (int)(width - used), "");
    text_wrap(out, meaning, width, TERMINAL_WIDTH);
}

void help_print_overview(FILE *out)
{
    fputs("wgprobe measures how a compute device really runs work-groups.\n\n"
          "Usage: wgprobe COMMAND [OPTION]...\n\nCommands:\n",
          out);
    for (const Command *const *command = COMMANDS; *command; command++)
        print_item(out, (*command)->name, NAME_WIDTH, (*command)->summary);

    fputs("\nProbes:\n", out);
    for (const Probe *const *probe = PROBES; *probe; probe++)
        print_item(out, (*probe)->name, NAME_WIDTH, (*probe)->question);

    fputs("\nStart with `wgprobe run`. `wgprobe COMMAND --help` lists a command's options.\n", out);
}

const char *help_option_term(const Option *option)
{
    char *term = option->letter ? text_format("-%c, ", option->letter) : NULL;
    text_append(&term, "--%s", option->name);
    if (option->value)
        text_append(&term, " %s%s", option->value, option->repeats ? "..." : "");
    return temp_keep(term);
}

const char *help_usage(const Command *command)
{
    char *usage = text_format("wgprobe %s", command->name);
    if (command->operands)
        text_append(&usage, " %s", command->operands);
    for (const Option *option = command->options; option && option->name; option++) {
        if (option->required)
            text_append(&usage, " --%s %s", option->name, option->value);
    }
    if (command->options)
        text_append(&usage, " [OPTION]...");
    return temp_keep(usage);
}

static void print_option(FILE *out, const Option *option)
{
    const char *aligned =
        temp_format("%s%s", option->letter ? "" : "    ", help_option_term(option));
    print_item(out, aligned, OPTION_WIDTH, option->help);
}

void help_print_command(FILE *out, const Command *command)
{
    const char lead[] = "Usage: ";

    fputs(lead, out);
    text_wrap(out, help_usage(command), sizeof lead - 1, TERMINAL_WIDTH);
    fputc('\n', out);
    text_wrap(out, command->summary, 0, TERMINAL_WIDTH);

    if (command->options)
        fputs("\nOptions:\n", out);
    for (const Option *option = command->options; option && option->name; option++)
        print_option(out, option);

    if (command->details) {
        fputc('\n', out);
        text_wrap(out, command->details, 0, TERMINAL_WIDTH);
    }
}
