#include "cli/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "core/temp.h"
#include "core/text.h"

static size_t option_count(const Command *command)
{
    size_t count = 0;
    while (command->options && command->options[count].name)
        count++;
    return count;
}

/* Sets *attached to the value in "--name=value" or "-nvalue". */
static const Option *match(const Command *command, const char *word, const char **attached)
{
    size_t length = strcspn(word + 2, "=");
    for (const Option *option = command->options; option && option->name; option++) {
        if (word[1] == option->letter) {
            *attached = word[2] ? word + 2 : NULL;
            return option;
        }
        if (word[1] == '-' && strlen(option->name) == length &&
            strncmp(word + 2, option->name, length) == 0) {
            *attached = word[2 + length] ? word + 3 + length : NULL;
            return option;
        }
    }
    return NULL;
}

/* In `-o --quick`, the folder was forgotten. `--output=--quick` can still name it. */
static bool is_long_option(const Command *command, const char *word)
{
    const char *attached = NULL;
    return strncmp(word, "--", 2) == 0 &&
           (text_equal(word, "--help") || match(command, word, &attached));
}

/* Moves *at on to the option's value, if that is a word of its own. */
static bool take_option(Arguments *arguments, size_t *at, Error *error)
{
    const char *word = arguments->all[*at];
    const char *value = NULL;
    const Option *option = match(arguments->command, word, &value);
    if (!option)
        return error_set(error, "unknown option '%.100s'", word);
    if (value && !option->value)
        return error_set(error, "--%s takes no value", option->name);

    if (!value && option->value) {
        value = arguments->all[*at + 1];
        if (!value || is_long_option(arguments->command, value))
            return error_set(error, "--%s needs a value: %s", option->name, option->value);
        ++*at;
    }

    Words *given = &arguments->values[option - arguments->command->options];
    if (given->count > 0 && option->value && !option->repeats)
        return error_set(error, "--%s is given twice", option->name);
    TEMP_APPEND(given->words, given->count) = value;
    return true;
}

static bool check_complete(const Arguments *arguments, Error *error)
{
    const Command *command = arguments->command;
    if (arguments->operands.count < command->min_operands)
        return error_set(error, "%s needs %s", command->name, command->operands);
    if (arguments->operands.count > command->max_operands)
        return error_set(error, "unexpected argument '%.100s'",
                         arguments->operands.words[command->max_operands]);

    for (size_t i = 0; i < option_count(command); i++) {
        const Option *option = &command->options[i];
        if (option->required && arguments->values[i].count == 0)
            return error_set(error, "%s needs --%s %s", command->name, option->name, option->value);
    }
    return true;
}

bool arguments_parse(const Command *command, const char *const *all, Arguments *arguments,
                     Error *error)
{
    *arguments = (Arguments){.command = command, .all = all};
    arguments->values = temp_array(option_count(command), sizeof *arguments->values);

    bool options_ended = false;
    for (size_t at = 1; all[at]; at++) {
        const char *word = all[at];
        options_ended |= command->operands_end_options && arguments->operands.count > 0;
        if (options_ended || word[0] != '-' || !word[1])
            TEMP_APPEND(arguments->operands.words, arguments->operands.count) = word;
        else if (text_equal(word, "--"))
            options_ended = true;
        else if (text_equal(word, "--help") || text_equal(word, "-h"))
            arguments->wants_help = true;
        else if (!take_option(arguments, &at, error))
            return false;
    }
    return arguments->wants_help || check_complete(arguments, error);
}

Words option_values(const Arguments *arguments, const char *name)
{
    for (size_t i = 0; i < option_count(arguments->command); i++) {
        if (text_equal(arguments->command->options[i].name, name))
            return arguments->values[i];
    }
    return (Words){0};
}

bool option_given(const Arguments *arguments, const char *name)
{
    return option_values(arguments, name).count > 0;
}

const char *option_text(const Arguments *arguments, const char *name, const char *otherwise)
{
    Words values = option_values(arguments, name);
    return values.count > 0 ? values.words[0] : otherwise;
}

bool option_whole(const Arguments *arguments, const char *name, uint64_t low, uint64_t high,
                  uint64_t *value, Error *error)
{
    const char *text = option_text(arguments, name, NULL);
    return !text || parse_whole(text, low, high, value, error) || error_wrap(error, "--%s", name);
}

bool option_number(const Arguments *arguments, const char *name, double low, double high,
                   double *value, Error *error)
{
    const char *text = option_text(arguments, name, NULL);
    if (!text)
        return true;

    char *end = NULL;
    *value = strtod(text, &end);
    return (end != text && !*end && *value >= low && *value <= high) ||
           error_set(error, "--%s: '%.100s' is not a number from %g to %g", name, text, low, high);
}

void option_note_commas(const char *name, const char *text, const char *separated)
{
    const char *plain = size_without_separators(text);
    if (plain)
        tell("note: in --%s %.40s, commas separate %s; if you meant %.40s, write that", name, text,
             separated, plain);
}

static bool read_shape(const char *name, const char *text, bool is_offset, Shape *shape,
                       Error *error)
{
    if (!(is_offset ? shape_parse_offset : shape_parse)(text, shape, error))
        return error_wrap(error, "--%s", name);

    option_note_commas(name, text, "dimensions");
    return true;
}

bool option_offset(const Arguments *arguments, const char *name, Shape *offset, Error *error)
{
    const char *text = option_text(arguments, name, NULL);
    return !text || read_shape(name, text, true, offset, error);
}

bool option_shape(const Arguments *arguments, const char *name, Shape *shape, Error *error)
{
    const char *text = option_text(arguments, name, NULL);
    return !text || read_shape(name, text, false, shape, error);
}

bool option_shapes(const Arguments *arguments, const char *name, size_t max_count, ShapeList *list,
                   Error *error)
{
    Words values = option_values(arguments, name);
    if (values.count > max_count)
        return error_set(error, "--%s may be given at most %zu times", name, max_count);

    for (size_t i = 0; i < values.count; i++) {
        if (!read_shape(name, values.words[i], false, &TEMP_APPEND(list->shapes, list->count),
                        error))
            return false;
    }
    return true;
}

bool option_choice(const Arguments *arguments, const char *name, const char *const *choices,
                   size_t *index, Error *error)
{
    const char *text = option_text(arguments, name, NULL);
    if (!text)
        return true;

    error_set(error, "--%s: unknown value '%.100s'; choose from", name, text);
    for (*index = 0; choices[*index]; ++*index) {
        if (text_equal(text, choices[*index]))
            return true;
        error_set(error, "%s%s %s", error->message, *index ? "," : "", choices[*index]);
    }
    return false;
}
