/* Completion for bash and zsh. */
#include "cli/manual/manual.h"

#include <string.h>

#include "backends/backend.h"
#include "cli/command.h"
#include "core/temp.h"
#include "core/text.h"
#include "probes/probes.h"

/* What a shell can offer for an option's value. */
typedef enum {
    OFFER_NOTHING,
    OFFER_FILES,
    OFFER_FOLDERS,
    OFFER_DEVICES, /* its words, and the ids that `wgprobe list` prints */
    OFFER_ONE_WORD,
    OFFER_WORD_LIST /* words, joined by commas */
} OfferKind;

typedef struct {
    OfferKind kind;
    const char *words; /* temporary, and separated by spaces; may be NULL */
} Offer;

/* Goes by the option's choices, or else by what help calls its value. */
static Offer completion_offer(const Option *option)
{
    Offer offer = {OFFER_NOTHING, NULL};

    if (option->choices) {
        offer.kind = OFFER_ONE_WORD;
        for (const char *const *choice = option->choices; *choice; choice++)
            offer.words = temp_join(offer.words, " ", *choice);
    } else if (text_equal(option->value, "PROBE,")) {
        offer.kind = OFFER_WORD_LIST;
        for (const Probe *const *probe = PROBES; *probe; probe++)
            offer.words = temp_join(offer.words, " ", (*probe)->name);
    } else if (text_equal(option->value, "DEVICE")) {
        offer.kind = OFFER_DEVICES;
        offer.words = "all";
        for (const Backend *const *backend = BACKENDS; *backend; backend++)
            offer.words = temp_join(offer.words, " ", backend_name(*backend));
    } else if (text_equal(option->value, "DIR")) {
        offer.kind = OFFER_FOLDERS;
    } else if (option->value && strstr(option->value, "FILE")) {
        offer.kind = OFFER_FILES;
    }
    return offer;
}

/* ---- bash: the two functions that completion.bash lacks ---- */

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

/* ---- zsh ---- */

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
