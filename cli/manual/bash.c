/* The two functions that completion.bash lacks. */

#include "cli/manual/completion.h"
#include "cli/manual/manual.h"

static const char *const ACTIONS[] = {
    [OFFER_NOTHING] = ":",
    [OFFER_FILES] = "_wgprobe_files",
    [OFFER_FOLDERS] = "_wgprobe_folders",
    [OFFER_DEVICES] = "_wgprobe_devices",
    [OFFER_ONE_WORD] = "_wgprobe_one_word",
    [OFFER_WORD_LIST] = "_wgprobe_word_list",
};

static void print_value_case(FILE *out, const Command *command, const Option *option)
{
    fprintf(out, "    '%s --%s'", command->name, option->name);
    if (option->letter)
        fprintf(out, " | '%s -%c'", command->name, option->letter);

    Offer offer = completion_offer(option);
    fprintf(out, ") %s '%s' ;;\n", ACTIONS[offer.kind], offer.words ? offer.words : "");
}

static void print_cases(FILE *out, const Command *command)
{
    for (const Option *option = command->options; option && option->name; option++) {
        if (option->value)
            print_value_case(out, command, option);
    }

    fprintf(out, "    '%s '*) %s '--help", command->name,
            command->operands ? "_wgprobe_option_or_file" : "_wgprobe_one_word");
    for (const Option *option = command->options; option && option->name; option++)
        fprintf(out, " --%s", option->name);
    fputs("' ;;\n", out);
}

void completion_print_bash(FILE *out)
{
    fputs("\n_wgprobe_commands() {\n    _wgprobe_one_word '--help --version", out);
    for (const Command *const *command = COMMANDS; *command; command++)
        fprintf(out, " %s", (*command)->name);

    fputs("'\n}\n\n_wgprobe_arguments() {\n    case $1 in\n", out);
    for (const Command *const *command = COMMANDS; *command; command++)
        print_cases(out, *command);
    fputs("    esac\n}\n", out);
}
