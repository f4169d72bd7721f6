/* Checks the arguments that were given against those that a kernel declares. */
#include "sweep/argument.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"

static bool is_image_or_sampler(const KernelParameter *parameter)
{
    return text_equal(parameter->type, "sampler_t") ||
           fnmatch("image[123]d*_t", parameter->type, 0) == 0;
}

/* Signs may differ, and a type of the user's own may be anything. */
static bool suits_type(const Argument *argument, const KernelParameter *parameter)
{
    char *name = text_format("%.*s", (int)strcspn(parameter->type, "*"), parameter->type);
    size_t lanes = 0;
    const Element *declared = element_find(name, &lanes);
    free(name);

    const Element *given = argument->element;
    if (is_image_or_sampler(parameter))
        return false;
    if (argument->kind != ARG_VALUE && parameter->kind == ARG_END)
        return !parameter->bytes || parameter->bytes == sizeof(uint64_t);
    if (argument->kind == ARG_VALUE && parameter->bytes &&
        parameter->bytes != argument->value_bytes)
        return false;
    if (!declared)
        return true;

    /* OpenCL C has no bfloat16, so kernels take its bits. */
    bool as_bits = given && text_equal(given->name, "bfloat16");
    return given && declared->bytes == given->bytes &&
           (declared->kind == NUMBER_FLOAT) == (given->kind == NUMBER_FLOAT && !as_bits) &&
           (argument->kind != ARG_VALUE || element_room(lanes) == element_room(argument->lanes));
}

static char *describe(const KernelParameter *parameter)
{
    const char *space = parameter->kind == ARG_LOCAL ? "__local " : "";
    bool ambiguous = parameter->kind == ARG_END && parameter->bytes == sizeof(uint64_t);

    char *text = ambiguous          ? text_copy("pointer or 64-bit value")
                 : *parameter->type ? text_format("%s%s", space, parameter->type)
                 : parameter->bytes ? text_format("%zu-byte value", parameter->bytes)
                                    : text_copy("?");
    if (*parameter->name)
        text_append(&text, " %s", parameter->name);
    return text;
}

static bool explain_count(const KernelSignature *signature, size_t given, Error *error)
{
    error_set(error, "it takes %zu argument%s", signature->count, plural(signature->count));
    for (size_t i = 0; i < signature->count && i < MAX_ARGS; i++) {
        char *text = describe(&signature->parameters[i]);
        error_set(error, "%s%s%s%s", error->message, i ? ", " : " (", text,
                  i + 1 == signature->count ? ")" : "");
        free(text);
    }
    return error_set(error, "%s, but --arg gives %zu; give one for each, in order", error->message,
                     given);
}

bool argument_list_check(const ArgumentList *list, const KernelSignature *signature,
                         bool local_is_parameter, Error *error)
{
    const Argument *passed[MAX_ARGS];
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (local_is_parameter || list->arguments[i].kind != ARG_LOCAL)
            passed[count++] = &list->arguments[i];
    }
    if (count != signature->count)
        return explain_count(signature, count, error);

    for (size_t i = 0; i < count; i++) {
        const KernelParameter *parameter = &signature->parameters[i];
        if ((parameter->kind != ARG_END && parameter->kind != passed[i]->kind) ||
            !suits_type(passed[i], parameter)) {
            char *text = describe(parameter);
            error_set(error, "its argument %zu is `%s`, which --arg '%.100s' does not fit", i + 1,
                      text, passed[i]->spec);
            if (passed[i]->kind == ARG_VALUE && parameter->kind == ARG_VALUE && parameter->bytes &&
                parameter->bytes != passed[i]->value_bytes)
                error_set(error, "%s: it takes %zu bytes, not %zu", error->message,
                          parameter->bytes, passed[i]->value_bytes);
            free(text);
            return false;
        }
    }
    return true;
}
