#include <string.h>

#include "cli/manual/completion.h"
#include "cli/manual/manual.h"
#include "core/temp.h"
#include "core/text.h"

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
static const char *escaped(const char *text)
{
    char *quoted = text_copy("");
    for (; *text; text++)
        text_append(&quoted, "%s%c",
                    *text == '\''            ? "'\\'"
                    : strchr("[]:\\", *text) ? "\\"
                                             : "",
                    *text);
    return temp_keep(quoted);
}

static const char *action_for(Offer offer)
{
    switch (offer.kind) {
    case OFFER_FILES:
        return "_files";
    case OFFER_FOLDERS:
        return "_files -/";
    case OFFER_DEVICES:
        return temp_format("{compadd %s $(_wgprobe_ids)}", offer.words);
    case OFFER_ONE_WORD:
        return temp_format("(%s)", offer.words);
    case OFFER_WORD_LIST:
        return temp_format("_values -s , name %s", offer.words);
    default:
        return " ";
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

    fprintf(out, "'[%s]", escaped(option->help));
    if (option->value)
        fprintf(out, ":%s:%s", escaped(option->value), action_for(completion_offer(option)));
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
    for (const Command *const *command = COMMANDS; *command; command++)
        fprintf(out, "    '%s:%s'\n", (*command)->name, escaped((*command)->summary));

    fputs(DISPATCH, out);
    for (const Command *const *command = COMMANDS; *command; command++)
        print_case(out, *command);
    fputs("esac\n", out);
}
