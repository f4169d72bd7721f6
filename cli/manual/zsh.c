#include <string.h>

#include "cli/manual/completion.h"
#include "cli/manual/manual.h"

static const char PROLOGUE[] =
    "#compdef wgprobe\n\n"
    "local program=$words[1]\n"
    "_wgprobe_ids() {\n"
    "    $program list --timeout 2 2>/dev/null | grep -o '^[a-z]*:[0-9][0-9]*'\n"
    "}\n\n"
    "local -a subcommands=(\n";

static const char DISPATCH[] = ")\n"
                               "if [[ $CURRENT == 2 || $words[2] == help ]]; then\n"
                               "    _describe command subcommands\n"
                               "    return\n"
                               "fi\n\n"
                               "shift words\n"
                               "((CURRENT--))\n"
                               "case $words[1] in\n";

/* Within single quotes, in a specification for _arguments or _describe. */
static void print_escaped(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", out);
        else
            fprintf(out, "%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
    }
}

static void print_action(FILE *out, const Option *option)
{
    Offer offer = completion_offer(option);
    switch (offer.kind) {
    case OFFER_NOTHING:
        fputc(' ', out);
        break;
    case OFFER_FILES:
        fputs("_files", out);
        break;
    case OFFER_FOLDERS:
        fputs("_files -/", out);
        break;
    case OFFER_DEVICES:
        fprintf(out, "{compadd %s $(_wgprobe_ids)}", offer.words);
        break;
    case OFFER_ONE_WORD:
        fprintf(out, "(%s)", offer.words);
        break;
    case OFFER_WORD_LIST:
        fprintf(out, "_values -s , name %s", offer.words);
        break;
    }
}

static void print_option(FILE *out, const Option *option)
{
    const char *takes_value = option->value ? "=" : "";

    fputs(" \\\n        ", out);
    if (option->repeats)
        fputs("'*'", out);
    else if (option->letter)
        fprintf(out, "'(-%c --%s)'", option->letter, option->name);

    if (option->letter)
        fprintf(out, "{-%c%s,--%s%s}", option->letter, option->value ? "+" : "", option->name,
                takes_value);
    else
        fprintf(out, "--%s%s", option->name, takes_value);

    fputs("'[", out);
    print_escaped(out, option->help);
    fputc(']', out);
    if (option->value) {
        fputc(':', out);
        print_escaped(out, option->value);
        fputc(':', out);
        print_action(out, option);
    }
    fputc('\'', out);
}

static void print_case(FILE *out, const Command *command)
{
    fprintf(out, "%s)\n    _arguments -S '--help[list the options]'", command->name);
    for (const Option *option = command->options; option && option->name; option++)
        print_option(out, option);
    if (command->operands)
        fprintf(out, " \\\n        '%s:file:_files'", command->max_operands > 1 ? "*" : "");
    fputs("\n    ;;\n", out);
}

void completion_print_zsh(FILE *out)
{
    fputs(PROLOGUE, out);
    for (const Command *const *command = COMMANDS; *command; command++) {
        fprintf(out, "    '%s:", (*command)->name);
        print_escaped(out, (*command)->summary);
        fputs("'\n", out);
    }

    fputs(DISPATCH, out);
    for (const Command *const *command = COMMANDS; *command; command++)
        print_case(out, *command);
    fputs("esac\n", out);
}
