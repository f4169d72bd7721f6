#include "tune/sweep/compile/signature.h"

#include <fnmatch.h>
#include <string.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"

static bool is_image_or_sampler(const KernelParameter *parameter)
{
    return text_equal(parameter->type, "sampler_t") ||
           fnmatch("image[123]d*_t", parameter->type, 0) == 0;
}

/* Signs may differ, and a type of the user's own may be anything. */
static bool suits_type(const Argument *argument, const KernelParameter *parameter)
{
    const char *name = temp_format("%.*s", (int)strcspn(parameter->type, "*"), parameter->type);
    size_t lanes = 0;
    const Element *declared = element_find(name, &lanes);

    const Element *given = argument->element;
    if (is_image_or_sampler(parameter))
        return false;
    if (argument->kind != ARG_VALUE && parameter->kind == ARG_END)
        return !parameter->bytes || parameter->bytes == sizeof(uint64_t);
    if (argument->kind == ARG_VALUE && parameter->bytes && parameter->bytes != argument->item_bytes)
        return false;

    /* Kernels reach any type through a pointer to bytes, and a struct through one to a member. */
    if (!declared || (argument->kind != ARG_VALUE && (declared->bytes == 1 || !given)))
        return true;

    /* OpenCL C has no bfloat16, so kernels take its bits. */
    bool as_bits = given && text_equal(given->name, "bfloat16");
    return given && declared->bytes == given->bytes &&
           (declared->kind == NUMBER_FLOAT) == (given->kind == NUMBER_FLOAT && !as_bits) &&
           (argument->kind != ARG_VALUE || element_room(lanes) == element_room(argument->lanes));
}

static const char *describe(const KernelParameter *parameter)
{
    const char *space = parameter->kind == ARG_LOCAL ? "__local " : "";
    bool ambiguous = parameter->kind == ARG_END && parameter->bytes == sizeof(uint64_t);

    const char *type = ambiguous          ? "pointer or 64-bit value"
                       : *parameter->type ? temp_format("%s%s", space, parameter->type)
                       : parameter->bytes ? temp_format("%zu-byte value", parameter->bytes)
                                          : "?";
    return *parameter->name ? temp_format("%s %s", type, parameter->name) : type;
}

static bool explain_count(const KernelSignature *signature, size_t given, Error *error)
{
    char *list = NULL;
    for (size_t i = 0; i < signature->count; i++)
        text_append(&list, "%s%s", i ? ", " : "", describe(&signature->parameters[i]));
    return error_set(
        error, "it takes %zu argument%s (%.800s), but --arg gives %zu; give one for each, in order",
        signature->count, plural(signature->count), list ? temp_keep(list) : "none", given);
}

static bool check_one(const Argument *argument, const KernelParameter *parameter, size_t number,
                      Error *error)
{
    if ((parameter->kind == ARG_END || parameter->kind == argument->kind) &&
        suits_type(argument, parameter))
        return true;

    error_set(error, "its argument %zu is `%s`, which --arg '%.100s' does not fit", number,
              describe(parameter), argument->spec);
    if (argument->kind == ARG_VALUE && parameter->kind == ARG_VALUE && parameter->bytes &&
        parameter->bytes != argument->item_bytes)
        error_set(error, "%s: it takes %zu bytes, not %zu", error->message, parameter->bytes,
                  argument->item_bytes);
    return false;
}

bool signature_check(const KernelTraits *traits, const ArgumentList *list, bool local_is_parameter,
                     size_t *hidden, Error *error)
{
    const KernelSignature *signature = &traits->signature;
    size_t locals = 0;
    for (size_t i = 0; i < list->count; i++)
        locals += list->arguments[i].kind == ARG_LOCAL;

    size_t given = list->count - (local_is_parameter ? 0 : locals);
    if (given > signature->count || given + traits->unread_pointers < signature->count)
        return explain_count(signature, given, error);
    *hidden = signature->count - given;

    for (size_t i = 0, passed = 0; i < list->count; i++) {
        const Argument *argument = &list->arguments[i];
        if (argument->kind == ARG_LOCAL && !local_is_parameter)
            continue;
        if (!check_one(argument, &signature->parameters[passed], passed + 1, error))
            return false;
        passed++;
    }
    return locals > 0 || !traits->uses_dynamic_local ||
           error_set(error,
                     "it uses dynamic shared memory; give its size with --arg local:TYPE:COUNT");
}

cJSON *signature_to_json(const KernelSignature *signature)
{
    cJSON *json = cJSON_CreateObject();
    json_set_text(json, "required_local",
                  signature->required_local.dims ? shape_text(signature->required_local).text : "");

    cJSON *list = json_set(json, "parameters", cJSON_CreateArray());
    for (size_t i = 0; i < signature->count; i++) {
        cJSON *parameter = json_append_object(list);
        json_set_number(parameter, "kind", signature->parameters[i].kind);
        json_set_text(parameter, "type", signature->parameters[i].type);
        json_set_text(parameter, "name", signature->parameters[i].name);
    }
    return json;
}

KernelSignature signature_from_json(const cJSON *json)
{
    Error none;
    KernelSignature signature = {0};
    if (!shape_parse(json_text(json, "required_local"), &signature.required_local, &none))
        signature.required_local = (Shape){0};

    const cJSON *given = NULL;
    cJSON_ArrayForEach(given, json_get(json, "parameters"))
    {
        KernelParameter *parameter = &APPEND(signature.parameters, signature.count);
        parameter->kind = (ArgKind)whole_or_zero(json_number(given, "kind"));
        snprintf(parameter->type, sizeof parameter->type, "%s", json_text(given, "type"));
        snprintf(parameter->name, sizeof parameter->name, "%s", json_text(given, "name"));
    }
    return signature;
}
