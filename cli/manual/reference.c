#include "cli/help.h"
#include "cli/manual/manual.h"
#include "probes/probes.h"

static void print_introduction(FILE *out, const Markup *markup)
{
    markup->title(out, "measure how a compute device really runs work-groups");
    markup->section(out, "Synopsis");
    markup->usage(out, "wgprobe COMMAND [OPTION]...");

    markup->section(out, "Description");
    markup->paragraph(out, "wgprobe measures how a device splits, places and overlaps work-groups, "
                           "through OpenCL and CUDA. It writes a JSON file for each device, and "
                           "turns such files into tables, plots, comparisons and advice.");
    markup->paragraph(out, "Wherever several files are taken, a folder stands for the results in "
                           "it. Data goes to stdout; progress and messages go to stderr.");
    markup->paragraph(out, "An option is given by its whole name, as `--name VALUE` or "
                           "`--name=VALUE`, and one shown with `...` may be given again. `--` ends "
                           "the options. Defaults stand in parentheses. Every command takes "
                           "`--help`, and `wgprobe --version` prints the version.");
}

static void print_command(FILE *out, const Markup *markup, const Command *command)
{
    markup->command(out, command->name);
    markup->usage(out, help_usage(command));
    markup->paragraph(out, command->summary);

    if (command->details)
        markup->details(out, command->name, command->details);

    if (command->options)
        markup->list(out, "Option", "Meaning");
    for (const Option *option = command->options; option && option->name; option++)
        markup->item(out, help_option_term(option), option->help);
}

void reference_print(FILE *out, const Markup *markup)
{
    print_introduction(out, markup);

    markup->section(out, "Commands");
    for (const Command *const *command = COMMANDS; *command; command++)
        print_command(out, markup, *command);

    if (markup->lists_probes) {
        markup->section(out, "Probes");
        markup->list(out, "Probe", "Question");
        for (const Probe *const *probe = PROBES; *probe; probe++)
            markup->item(out, (*probe)->name, (*probe)->question);
    }

    markup->section(out, "Exit status");
    markup->list(out, "Status", "Meaning");
    markup->item(out, "0", "done; a probe may still be inconclusive or unsupported");
    markup->item(out, "1", "a probe failed, or `--check` did not pass");
    markup->item(out, "2", "bad usage, bad input, or nothing to run on");
    markup->item(out, "128 + N", "stopped by signal N; the probes that had finished are kept");

    markup->section(out, "Files");
    markup->paragraph(out, "`share/wgprobe/schema.json`, under the prefix that wgprobe was "
                           "installed to, is the JSON Schema of a result.");

    markup->section(out, "Examples");
    markup->list(out, "Command", "Purpose");
    markup->item(out, "wgprobe run", "probe every GPU, or the CPU if there is none");
    markup->item(out, "wgprobe run -d cuda:0 -p saturation --quick", "one probe on one device");
    markup->item(out, "wgprobe plot wgprobe-results -o plots", "draw what was measured");
    markup->item(out, "wgprobe compare before.json after.json --check",
                 "fail if something got worse");
    markup->item(out, "wgprobe advise card.json --global 1920,1080",
                 "how to launch this size on that card");
}
