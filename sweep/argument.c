#include "sweep/argument.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/text.h"

/* Above any device's memory, and far below overflow. */
static const double MAX_BYTES = 0x1p44;

static const char FORMS[] = "buffer:TYPE:COUNT[:BOUND], local:TYPE:COUNT or TYPE:VALUE";

/* Cuts `rest` up. */
static bool parse_fields(char *rest, Argument *argument, Error *error)
{
    const char *type = text_trim(strsep(&rest, ":"));
    argument->kind = text_equal(type, "buffer")  ? ARG_BUFFER
                     : text_equal(type, "local") ? ARG_LOCAL
                                                 : ARG_VALUE;
    if (rest && argument->kind != ARG_VALUE)
        type = text_trim(strsep(&rest, ":"));

    argument->amount = text_copy(strsep(&rest, ":"));
    if (argument->kind == ARG_BUFFER)
        argument->bound = text_copy(strsep(&rest, ":"));
    if (!argument->amount || rest)
        return error_set(error, "write %s, as in buffer:float:n or int:x", FORMS);

    argument->element = element_find(type, &argument->lanes);
    if (!argument->element) {
        error_set(error, "unknown type '%.40s'; write %s, where TYPE is one of", type, FORMS);
        element_list_names(error);
        return false;
    }
    return argument->kind != ARG_VALUE || argument->lanes == 1 ||
           error_set(error, "a vector cannot be passed by value; pass its parts");
}

bool argument_list_add(ArgumentList *list, const char *spec, Error *error)
{
    if (list->count == MAX_ARGS)
        return error_set(error, "a kernel may have at most %d arguments", MAX_ARGS);

    Argument *argument = &APPEND(list->arguments, list->count);
    argument->spec = spec;

    char *copy = text_copy(spec);
    bool ok = parse_fields(copy, argument, error) || error_wrap(error, "--arg '%.100s'", spec);
    free(copy);
    return ok;
}

void argument_list_free(ArgumentList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->arguments[i].amount);
        free(list->arguments[i].bound);
    }
    free(list->arguments);
    *list = (ArgumentList){0};
}

static bool read_bound(const Argument *argument, Shape global, size_t bytes, double *bound,
                       Error *error)
{
    bool whole = argument->element->kind != NUMBER_FLOAT;
    *bound = whole ? (double)bytes / (double)(argument->element->bytes * argument->lanes) : 1;
    if (argument->bound &&
        !expression_value(argument->bound, &(Variables){global, .whole = whole}, bound, error))
        return false;
    return *bound >= 0 || error_set(error, "the bound is negative");
}

static bool resolve(const Argument *argument, Shape global, Shape local, Arg *arg, Error *error)
{
    Variables variables = {
        .global = global,
        .local = argument->kind == ARG_BUFFER ? (Shape){0} : local,
        .whole = argument->kind != ARG_VALUE || argument->element->kind != NUMBER_FLOAT,
    };
    double amount = 0;
    if (!expression_value(argument->amount, &variables, &amount, error))
        return false;
    if (argument->kind == ARG_VALUE)
        return element_scalar(argument->element, amount, arg, error);

    double bytes = amount * (double)(argument->element->bytes * argument->lanes);
    if (amount < 1 || amount != floor(amount) || bytes > MAX_BYTES)
        return error_set(error, "a count of %.15g is impossible", amount);

    double bound = 0;
    *arg = (Arg){.kind = argument->kind, .bytes = (size_t)bytes};
    return read_bound(argument, global, arg->bytes, &bound, error);
}

bool argument_resolve(const Argument *argument, Shape global, Shape local, Arg *arg, Error *error)
{
    return resolve(argument, global, local, arg, error) ||
           error_wrap(error, "--arg '%.100s' at %s", argument->spec, shape_text(global).text);
}

void argument_fill(const Argument *argument, Shape global, uint64_t seed, void *values,
                   size_t bytes)
{
    Error unreached;
    double bound = 0;
    read_bound(argument, global, bytes, &bound, &unreached);
    element_fill(argument->element, bound, &(Random){seed}, values,
                 bytes / argument->element->bytes);
}

bool argument_list_names_local(const ArgumentList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (expression_names_local(list->arguments[i].amount))
            return true;
    }
    return false;
}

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
    if (parameter->bytes && parameter->bytes != given->bytes)
        return false;
    return !declared || (declared->bytes == given->bytes &&
                         (declared->kind == NUMBER_FLOAT) == (given->kind == NUMBER_FLOAT) &&
                         (argument->kind != ARG_VALUE || lanes == 1));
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
    error_set(error, "it takes %zu argument%s", signature->count, signature->count == 1 ? "" : "s");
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
            free(text);
            return false;
        }
    }
    return true;
}
