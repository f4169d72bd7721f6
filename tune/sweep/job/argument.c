#include "tune/sweep/job/argument.h"

#include <math.h>
#include <string.h>

#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"

/* Above any device's memory, and far below overflow. */
static const long double MAX_BYTES = 0x1p44L;

const char *const COMPARE_NAMES[COMPARE_COUNT] = {NULL, "sum", "max", "min", "sorted", "ignore"};

const char *compare_place_words(CompareBy by, double index, const char *item, const char *buffer)
{
    if (!compare_reduces(by))
        return temp_format("%s %.0f of %s%s", item, index, buffer,
                           by == COMPARE_SORTED ? ", once sorted," : "");

    const char *total = by == COMPARE_SUM ? "sum" : by == COMPARE_MAX ? "maximum" : "minimum";
    return index > 0 ? temp_format("the %s of field %.0f of %s", total, index + 1, buffer)
                     : temp_format("the %s of %s", total, buffer);
}

static const char FORMS[] = "buffer:TYPE:COUNT[:BOUND], file:TYPE:PATH, local:TYPE:COUNT, "
                            "TYPE:VALUE or struct:TYPE:VALUE,TYPE:VALUE";

static bool refuse_form(Error *error)
{
    return error_set(error, "write %s, as in buffer:float:n or int:x", FORMS);
}

static bool find_type(const char *type, Argument *argument, Error *error)
{
    argument->element = element_find(type, &argument->lanes);
    if (argument->element)
        return true;

    error_set(error, "unknown type '%.40s'; write %s, where TYPE is one of", type, FORMS);
    element_list_names(error);
    return false;
}

/* Makes room for a member of the type that was found last, and gives its offset. */
static size_t place_member(Argument *argument, bool cuda_layout, size_t *alignment)
{
    const size_t cuda_max_alignment = 16;

    const Element *element = argument->element;
    size_t lanes = argument->lanes;
    size_t bytes = element->bytes * (cuda_layout ? lanes : element_room(lanes));
    size_t own_alignment = !cuda_layout ? bytes
                           : lanes == 3 ? element->bytes
                                        : min_u64(bytes, cuda_max_alignment);
    size_t offset = round_up(argument->item_bytes, own_alignment);
    argument->item_bytes = offset + bytes;
    *alignment = max_u64(*alignment, own_alignment);
    return offset;
}

/* Adds the fields of one member of memory: TYPE, or TYPE[LENGTH] for an array. */
static bool parse_memory_member(char *text, bool cuda_layout, Argument *argument, size_t *alignment,
                                Error *error)
{
    const char *type = text_trim(strsep(&text, "["));
    uint64_t length = 1;
    if (!find_type(type, argument, error) ||
        (text && !parse_whole(strsep(&text, "]"), 1, MAX_VALUE_BYTES, &length, error)))
        return false;
    if (text && *text_trim(text))
        return refuse_form(error);

    const Element *element = argument->element;
    for (uint64_t i = 0; i < length && argument->item_bytes <= MAX_VALUE_BYTES; i++) {
        size_t offset = place_member(argument, cuda_layout, alignment);
        for (; offset < argument->item_bytes; offset += element->bytes)
            TEMP_APPEND(argument->fields, argument->field_count) = (Field){element, offset, NULL};
    }
    return argument->item_bytes <= MAX_VALUE_BYTES ||
           error_set(error, "a struct may have at most %d bytes", MAX_VALUE_BYTES);
}

/* Takes "TYPE[,TYPE]...:" off the front of *rest. */
static bool parse_memory_type(char **rest, bool cuda_layout, Argument *argument, Error *error)
{
    char *members = strsep(rest, ":");
    if (!*rest)
        return refuse_form(error);

    size_t alignment = 1;
    bool is_struct = strchr(members, ',') != NULL;
    while (members) {
        if (!parse_memory_member(strsep(&members, ","), cuda_layout, argument, &alignment, error))
            return false;
    }

    argument->item_bytes = round_up(argument->item_bytes, alignment);
    if (is_struct)
        argument->element = NULL;
    return true;
}

/* Whether the text up to the next comma is a value, and not the start of another member. */
static bool continues_vector(const char *rest)
{
    return rest && rest[strcspn(rest, ",:")] != ':';
}

/* Takes "TYPE:VALUE[,VALUE]..." off the front of *rest. One value stands for every lane. */
static bool parse_member(char **rest, bool cuda_layout, Argument *argument, size_t *alignment,
                         Error *error)
{
    const char *type = text_trim(strsep(rest, ":"));
    if (!*rest)
        return refuse_form(error);
    if (!find_type(type, argument, error))
        return false;

    const Element *element = argument->element;
    size_t lanes = argument->lanes;
    size_t offset = place_member(argument, cuda_layout, alignment);

    size_t given = 0;
    const char *value = NULL;
    for (; continues_vector(*rest); given++) {
        value = strsep(rest, ",");
        TEMP_APPEND(argument->fields, argument->field_count) =
            (Field){element, offset + given * element->bytes, value};
    }
    for (size_t lane = 1; given == 1 && lane < lanes; lane++)
        TEMP_APPEND(argument->fields, argument->field_count) =
            (Field){element, offset + lane * element->bytes, value};

    if (given == 0)
        return refuse_form(error);
    return given == 1 || given == lanes ||
           error_set(error, "it gives %zu values for a type that has %zu", given, lanes);
}

static bool parse_value(char *rest, bool is_struct, bool cuda_layout, Argument *argument,
                        Error *error)
{
    size_t alignment = 1;
    argument->kind = ARG_VALUE;
    do {
        if (!parse_member(&rest, cuda_layout, argument, &alignment, error))
            return false;
    } while (rest && is_struct);

    argument->item_bytes = round_up(argument->item_bytes, alignment);
    if (is_struct)
        argument->element = NULL;
    return !rest || refuse_form(error);
}

static bool take_prefix(char **rest, const char *prefix)
{
    char *word = *rest + strspn(*rest, " ");
    if (strncmp(word, prefix, strlen(prefix)) != 0)
        return false;

    char *colon = word + strlen(prefix) + strspn(word + strlen(prefix), " ");
    if (*colon == ':')
        *rest = colon + 1;
    return *colon == ':';
}

/* Cuts `rest` up. */
static bool parse(char *rest, const ArgumentList *list, Argument *argument, Error *error)
{
    bool cuda_layout = list->cuda_layout;
    argument->kind = ARG_BUFFER;
    if (take_prefix(&rest, "file"))
        return parse_memory_type(&rest, cuda_layout, argument, error) &&
               data_file_read(list->files_from, rest, argument->element, argument->item_bytes,
                              &argument->file, error);

    if (take_prefix(&rest, "local")) {
        argument->kind = ARG_LOCAL;
    } else if (!take_prefix(&rest, "buffer")) {
        bool is_struct = take_prefix(&rest, "struct");
        return parse_value(rest, is_struct, cuda_layout, argument, error);
    }

    if (!parse_memory_type(&rest, cuda_layout, argument, error))
        return false;
    argument->count = strsep(&rest, ":");
    if (argument->kind == ARG_BUFFER)
        argument->bound = strsep(&rest, ":");
    return !rest || refuse_form(error);
}

static bool wrap(const Argument *argument, const char *place, Error *error)
{
    return error_wrap(error, "%s '%.100s'%s%s", argument->symbol ? "--constant" : "--arg",
                      argument->spec, *place ? " at " : "", place);
}

static bool add(ArgumentList *list, const char *text, size_t name_length, Error *error)
{
    if (list->count == MAX_KERNEL_ARGUMENTS)
        return error_set(error, "a kernel may have at most %d arguments", MAX_KERNEL_ARGUMENTS);

    Argument *argument = &TEMP_APPEND(list->arguments, list->count);
    argument->spec = text;
    argument->symbol = name_length ? temp_format("%.*s", (int)name_length, text) : NULL;

    bool ok = parse(temp_copy(name_length ? text + name_length + 1 : text), list, argument, error);

    size_t value_bytes = 0;
    for (size_t i = 0; i < list->count; i++)
        value_bytes += list->arguments[i].kind == ARG_VALUE ? list->arguments[i].item_bytes : 0;
    if (ok && value_bytes > MAX_VALUE_BYTES)
        ok = error_set(error, "the values take over %d bytes together", MAX_VALUE_BYTES);
    if (ok && name_length && argument->kind == ARG_LOCAL)
        ok = error_set(error, "a constant cannot be local memory");
    return ok || wrap(argument, "", error);
}

bool argument_list_add(ArgumentList *list, const char *spec, Error *error)
{
    return add(list, spec, 0, error);
}

bool argument_list_add_constant(ArgumentList *list, const char *text, Error *error)
{
    size_t name_length = strcspn(text, "=");
    if (name_length == 0 || !text[name_length])
        return error_set(error, "--constant '%.100s': write NAME=SPEC, as in taps=buffer:float:8",
                         text);
    return add(list, text, name_length, error);
}

static bool evaluate(const Element *element, const char *text, const Variables *variables,
                     long double *value, Error *error)
{
    return (element->kind == NUMBER_FLOAT ? expression_real : expression_whole)(text, variables,
                                                                                value, error);
}

static bool read_bound(const Argument *argument, const Element *element, const Variables *variables,
                       size_t count, long double *bound, Error *error)
{
    *bound = element->kind == NUMBER_FLOAT ? 1 : (long double)count;
    if (argument->bound && !evaluate(element, argument->bound, variables, bound, error))
        return false;
    return *bound >= 0 || element->kind != NUMBER_UNSIGNED ||
           error_set(error, "the bound is negative, and the type has no sign");
}

static bool resolve_value(const Argument *argument, const Variables *variables, Arg *arg,
                          char *room, Error *error)
{
    memset(room, 0, argument->item_bytes);
    if (argument->is_recorded)
        memcpy(room, argument->recorded.value, argument->item_bytes);
    for (size_t i = 0; i < argument->field_count; i++) {
        const Field *field = &argument->fields[i];
        long double value = 0;
        if (!evaluate(field->element, field->expression, variables, &value, error) ||
            !element_store(field->element, value, room + field->offset, error))
            return false;
    }

    *arg = (Arg){.kind = ARG_VALUE, .bytes = argument->item_bytes};
    if (arg->bytes > sizeof arg->as.u64)
        arg->as.large = room;
    else
        memcpy(&arg->as, room, arg->bytes);
    return true;
}

static bool resolve_memory(const Argument *argument, const Variables *variables, Arg *arg,
                           Error *error)
{
    *arg = (Arg){.kind = argument->kind, .bytes = argument->file.bytes};
    if (!argument->count)
        return true;

    long double count = 0;
    if (!expression_whole(argument->count, variables, &count, error))
        return false;

    long double bytes = count * (long double)argument->item_bytes;
    if (count < 1 || count != floorl(count) || bytes > MAX_BYTES)
        return error_set(error, "a count of %.15Lg is impossible", count);

    long double bound = 0;
    arg->bytes = (size_t)bytes;
    return read_bound(argument, argument->fields->element, variables, (size_t)count, &bound, error);
}

bool argument_resolve(const Argument *argument, const Variables *variables, Arg *arg, void *room,
                      Error *error)
{
    return (argument->kind == ARG_VALUE ? resolve_value(argument, variables, arg, room, error)
                                        : resolve_memory(argument, variables, arg, error)) ||
           wrap(argument, shape_text(variables->global).text, error);
}

bool argument_fill(const Argument *argument, const Variables *variables, uint64_t seed,
                   void *values, size_t bytes)
{
    if (!argument->count) {
        memcpy(values, argument->file.values, bytes);
        return false;
    }

    /* Memory of one type is filled in one run, and a struct member by member. */
    size_t stride = argument->element ? argument->element->bytes : argument->item_bytes;
    size_t runs = argument->element ? 1 : argument->field_count;
    Random random = {seed};
    bool is_varied = true;
    for (const Field *field = argument->fields; field < argument->fields + runs; field++) {
        Error unreached;
        long double bound = 0;
        read_bound(argument, field->element, variables, bytes / argument->item_bytes, &bound,
                   &unreached);
        element_fill(field->element, (double)bound, &random, (char *)values + field->offset,
                     bytes / stride, stride);
        is_varied = is_varied && fabsl(bound) > (field->element->kind == NUMBER_FLOAT ? 0 : 1);
    }
    return is_varied;
}

const Element *argument_coarsest_float(const Argument *argument)
{
    const Element *coarsest = NULL;
    for (size_t i = 0; i < argument->field_count; i++) {
        const Element *element = argument->fields[i].element;
        if (element->tolerance > (coarsest ? coarsest->tolerance : 0))
            coarsest = element;
    }
    return coarsest;
}

bool argument_list_names_global(const ArgumentList *list)
{
    bool named = false;
    for (size_t i = 0; i < list->count; i++) {
        const Argument *argument = &list->arguments[i];
        named = named || expression_names_global(argument->count);
        for (size_t f = 0; f < argument->field_count; f++)
            named = named || expression_names_global(argument->fields[f].expression);
    }
    return named;
}
