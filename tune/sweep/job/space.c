#include "tune/sweep/job/space.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "core/temp.h"
#include "core/text.h"

/* Adds the macro that NAME=REST names. */
static SpaceMacro *add_macro(Space *space, const char *text, const char **rest, Error *error)
{
    size_t length = strspn(text, NAME_LETTERS);
    const char *name = temp_format("%.*s", (int)length, text);
    bool known = false;
    for (size_t i = 0; i < space->macro_count; i++)
        known = known || text_equal(space->macros[i].name, name);

    if (length == 0 || isdigit((unsigned char)*text) || text[length] != '=') {
        error_set(error, "start with a macro's name and =, as in TILE=16");
    } else if (expression_is_size_name(name, length)) {
        error_set(error, "the name %s stands for a size; call the macro otherwise", name);
    } else if (known) {
        error_set(error, "the macro %.60s is given twice", name);
    } else if (space->macro_count == MAX_MACROS) {
        error_set(error, "there may be at most %d macros", MAX_MACROS);
    } else {
        *rest = text + length + 1;
        TEMP_APPEND(space->macros, space->macro_count).name = name;
        return &space->macros[space->macro_count - 1];
    }
    return NULL;
}

/* Drivers split their options at spaces, and nvcc passes them through a shell. */
static bool is_one_word(const char *value)
{
    return *value && !value[strspn(value, NAME_LETTERS ".+-")];
}

static bool add_value(Space *space, SpaceMacro *macro, const char *value, Error *error)
{
    if (!is_one_word(value))
        return error_set(error, "each value is a number or one word, with commas between");

    for (size_t i = 0; i < macro->value_count; i++) {
        if (text_equal(macro->values[i], value))
            return true;
    }
    TEMP_APPEND(macro->values, macro->value_count) = value;
    return space_tunings(space) <= MAX_TUNINGS ||
           error_set(error, "the macros' values make over %d combinations; sweep fewer at a time",
                     MAX_TUNINGS);
}

bool space_add_tuned(Space *space, const char *text, Error *error)
{
    const char *values = NULL;
    SpaceMacro *macro = add_macro(space, text, &values, error);

    bool ok = macro != NULL;
    for (char *rest = temp_copy(values); ok && rest;)
        ok = add_value(space, macro, text_trim(strsep(&rest, ",")), error);
    return ok || error_wrap(error, "--tune '%.100s'", text);
}

bool space_add_defined(Space *space, const char *text, Error *error)
{
    const char *expression = NULL;
    SpaceMacro *macro = add_macro(space, text, &expression, error);
    if (macro)
        macro->expression = expression;
    return macro || error_wrap(error, "--define '%.100s'", text);
}

bool space_set_reference(Space *space, const char *text, Error *error)
{
    size_t length = strcspn(text, "=");
    const char *value = text + length + 1;
    for (SpaceMacro *macro = space->macros; macro && macro < space->macros + space->macro_count;
         macro++) {
        if (strlen(macro->name) != length || strncmp(macro->name, text, length) != 0)
            continue;
        if (macro->reference || !is_one_word(value))
            return error_set(error,
                             "--reference '%.100s': give each macro one number or word, in a "
                             "--reference of its own",
                             text);
        macro->reference = value;
        return true;
    }
    return error_set(error,
                     "--reference '%.100s' names no macro of --tune; a macro that all launches "
                     "share goes in --options",
                     text);
}

static bool parse_shape_spec(const char *option, const char *text, Division division,
                             ShapeSpec *spec, Error *error)
{
    *spec = (ShapeSpec){.option = option, .text = text, .division = division};
    if (shape_parse(text, &spec->fixed, error))
        return true;

    /* A plain shape that is bad is better explained as such. */
    if (!text[strspn(text, "0123456789,x")] && !expression_names_global(text))
        return error_wrap(error, "%s", option);

    spec->fixed = (Shape){0, {1, 1, 1}};
    char *rest = temp_copy(text);
    while (rest && spec->fixed.dims < MAX_DIMS)
        spec->sides[spec->fixed.dims++] = strsep(&rest, ",");
    return !rest || error_set(error, "%s '%.100s' has over %d sides", option, text, MAX_DIMS);
}

bool space_add_local(Space *space, const char *text, Error *error)
{
    return parse_shape_spec("--local", text, DIVIDE_AS_C,
                            &TEMP_APPEND(space->locals, space->local_count), error);
}

bool space_set_grid(Space *space, const char *text, Error *error)
{
    return parse_shape_spec("--grid", text, DIVIDE_TO_COVER, &space->grid, error);
}

size_t space_tunings(const Space *space)
{
    size_t count = 1;
    for (size_t i = 0; i < space->macro_count; i++)
        count *= space->macros[i].value_count ? space->macros[i].value_count : 1;
    return count;
}

/* One literal reaches the compiler as it was given. */
static bool compute_macro(const SpaceMacro *given, const Variables *variables, Macro *macro,
                          Error *error)
{
    macro->number = expression_literal(given->expression);
    if (!isnan(macro->number.value)) {
        macro->text = given->expression;
        return true;
    }

    if (!expression_evaluate(given->expression, variables, DIVIDE_AS_C, &macro->number, error)) {
        macro->needs_local = error->unsupported;
        return macro->needs_local ||
               error_wrap(error, "--define '%s=%.100s'", given->name, given->expression);
    }

    Number covering;
    macro->rounds_size_down =
        !expression_evaluate(given->expression, variables, DIVIDE_TO_COVER, &covering, error) ||
        covering.value > macro->number.value;
    return true;
}

bool space_bind(const Space *space, size_t tuning, Shape global, Shape local, Variables *variables,
                Error *error)
{
    *variables = (Variables){.global = global, .local = local};
    size_t stride = space_tunings(space);
    for (size_t i = 0; i < space->macro_count; i++) {
        const SpaceMacro *given = &space->macros[i];
        Macro macro = {.name = given->name};

        if (!given->expression) {
            stride /= given->value_count;
            macro.text = tuning != REFERENCE_TUNING
                             ? given->values[tuning / stride % given->value_count]
                         : given->reference ? given->reference
                                            : given->values[0];
            macro.number = expression_literal(macro.text);
        } else if (!compute_macro(given, variables, &macro, error)) {
            return false;
        }
        variables->macros[variables->macro_count++] = macro;
    }
    return true;
}

bool space_allows(const Space *space, const Variables *variables, bool *allowed, Error *error)
{
    *allowed = true;
    for (size_t i = 0; *allowed && i < space->condition_count; i++) {
        long double value = 0;
        if (expression_whole(space->conditions[i], variables, &value, error))
            *allowed = value != 0;
        else if (!error->unsupported)
            return error_wrap(error, "--where '%.100s'", space->conditions[i]);
    }
    return true;
}

bool shape_spec_value(const ShapeSpec *spec, const Variables *variables, Shape *shape, Error *error)
{
    *shape = spec->fixed;

    bool ok = true;
    long double items = 1;
    for (size_t d = 0; ok && d < MAX_DIMS && spec->sides[d]; d++) {
        Number number = {0};
        ok = expression_evaluate(spec->sides[d], variables, spec->division, &number, error);
        long double side = number.value;
        items *= side;
        if (ok && (side < 1 || side != floorl(side) || items > (long double)MAX_SHAPE_ITEMS))
            ok = error_set(error, "a side of %.15Lg is impossible", side);
        shape->size[d] = ok ? (uint64_t)side : 1;
    }
    return ok || error_wrap(error, "%s '%.100s'", spec->option, spec->text);
}

bool space_grid(const Space *space, const Variables *variables, Shape *grid, Error *error)
{
    *grid = variables->global;
    return space->grid.fixed.dims == 0 || shape_spec_value(&space->grid, variables, grid, error);
}

bool macros_need_local(const Variables *variables)
{
    bool need = false;
    for (size_t i = 0; i < variables->macro_count; i++)
        need = need || variables->macros[i].needs_local;
    return need;
}

/* A literal of the number's own type, so that 4.0 / 2 stays a float in the kernel. */
static void append_literal(char **text, Number number)
{
    size_t start = strlen(*text);
    text_append(text, "%.*Lg",
                number.type == TYPE_INTEGER ? 20
                : number.type == TYPE_FLOAT ? FLT_DECIMAL_DIG
                                            : DBL_DECIMAL_DIG,
                number.value);
    if (number.type != TYPE_INTEGER)
        text_append(text, "%s%s", strpbrk(*text + start, ".e") ? "" : ".0",
                    number.type == TYPE_FLOAT ? "f" : "");
}

const char *macros_text(const Variables *variables)
{
    char *text = text_copy("");
    for (size_t i = 0; i < variables->macro_count; i++) {
        const Macro *macro = &variables->macros[i];
        text_append(&text, "%s%s=%s", i ? " " : "", macro->name, macro->text ? macro->text : "");
        if (!macro->text)
            append_literal(&text, macro->number);
    }
    return temp_keep(text);
}

const char *macros_as_options(const char *macros)
{
    char *options = text_copy("");
    for (const char *at = macros; *(at += strspn(at, " ")); at += strcspn(at, " "))
        text_append(&options, "%s-D%.*s", *options ? " " : "", (int)strcspn(at, " "), at);
    return temp_keep(options);
}
