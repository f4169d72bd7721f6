#include "sweep/space.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/text.h"

/* Adds the macro that NAME=REST names. */
static SpaceMacro *add_macro(Space *space, const char *text, const char **rest, Error *error)
{
    size_t length = strspn(text, NAME_LETTERS);
    char *name = text_format("%.*s", (int)length, text);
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
        APPEND(space->macros, space->macro_count) = (SpaceMacro){.name = name};
        return &space->macros[space->macro_count - 1];
    }
    free(name);
    return NULL;
}

static bool add_value(Space *space, SpaceMacro *macro, const char *value, Error *error)
{
    /* Drivers split their options at spaces, and nvcc passes them through a shell. */
    if (!*value || value[strspn(value, NAME_LETTERS ".+-")])
        return error_set(error, "each value is a number or one word, with commas between");

    for (size_t i = 0; i < macro->value_count; i++) {
        if (text_equal(macro->values[i], value))
            return true;
    }
    APPEND(macro->values, macro->value_count) = text_copy(value);
    return space_tunings(space) <= MAX_TUNINGS ||
           error_set(error, "the macros' values make over %d combinations; sweep fewer at a time",
                     MAX_TUNINGS);
}

bool space_add_tuned(Space *space, const char *text, Error *error)
{
    const char *values = NULL;
    SpaceMacro *macro = add_macro(space, text, &values, error);

    bool ok = macro != NULL;
    char *copy = text_copy(values);
    for (char *rest = copy; ok && rest;)
        ok = add_value(space, macro, text_trim(strsep(&rest, ",")), error);
    free(copy);
    return ok || error_wrap(error, "--tune '%.100s'", text);
}

bool space_add_defined(Space *space, const char *text, Error *error)
{
    const char *expression = NULL;
    SpaceMacro *macro = add_macro(space, text, &expression, error);
    if (macro)
        macro->expression = text_copy(expression);
    return macro || error_wrap(error, "--define '%.100s'", text);
}

static bool parse_shape_spec(const char *option, const char *text, ShapeSpec *spec, Error *error)
{
    *spec = (ShapeSpec){.option = option, .text = text};
    if (shape_parse(text, &spec->fixed, error))
        return true;

    /* A plain shape that is bad is better explained as such. */
    if (!text[strspn(text, "0123456789,x")] && !expression_names_global(text))
        return error_wrap(error, "%s", option);

    spec->fixed = (Shape){0, {1, 1, 1}};
    char *copy = text_copy(text);
    char *rest = copy;
    while (rest && spec->fixed.dims < MAX_DIMS)
        spec->sides[spec->fixed.dims++] = text_copy(strsep(&rest, ","));
    bool ok = !rest || error_set(error, "%s '%.100s' has over %d sides", option, text, MAX_DIMS);
    free(copy);
    return ok;
}

bool space_add_local(Space *space, const char *text, Error *error)
{
    return parse_shape_spec("--local", text, &APPEND(space->locals, space->local_count), error);
}

bool space_set_grid(Space *space, const char *text, Error *error)
{
    return parse_shape_spec("--grid", text, &space->grid, error);
}

static void shape_spec_free(ShapeSpec *spec)
{
    for (size_t d = 0; d < MAX_DIMS; d++)
        free(spec->sides[d]);
}

void space_free(Space *space)
{
    for (size_t i = 0; i < space->macro_count; i++) {
        SpaceMacro *macro = &space->macros[i];
        for (size_t v = 0; v < macro->value_count; v++)
            free(macro->values[v]);
        free(macro->values);
        free(macro->name);
        free(macro->expression);
    }
    free(space->macros);

    for (size_t i = 0; i < space->local_count; i++)
        shape_spec_free(&space->locals[i]);
    free(space->locals);
    shape_spec_free(&space->grid);
}

size_t space_tunings(const Space *space)
{
    size_t count = 1;
    for (size_t i = 0; i < space->macro_count; i++)
        count *= space->macros[i].value_count ? space->macros[i].value_count : 1;
    return count;
}

bool space_bind(const Space *space, size_t tuning, Shape global, Shape local, Variables *variables,
                Error *error)
{
    const Variables none = {.global = global};

    *variables = (Variables){.global = global, .local = local};
    size_t stride = space_tunings(space);
    for (size_t i = 0; i < space->macro_count; i++) {
        const SpaceMacro *given = &space->macros[i];
        Macro macro = {.name = given->name};

        if (!given->expression) {
            stride /= given->value_count;
            macro.text = given->values[tuning / stride % given->value_count];
            if (isalpha((unsigned char)*macro.text) ||
                !expression_real(macro.text, &none, &macro.value, error))
                macro.value = (long double)NAN;
        } else if (!expression_whole(given->expression, variables, &macro.value, error)) {
            macro.needs_local = error->unsupported;
            if (!macro.needs_local)
                return error_wrap(error, "--define '%s=%.100s'", given->name, given->expression);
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

/* A side such as x/ROWS or n/(4*UNROLL): the problem's size, shared out among the items. */
static bool shares_out_size(const char *side)
{
    side += strspn(side, " ");
    if (!*side || !strchr("xyzn", *side) || side[1 + strspn(side + 1, " ")] != '/')
        return false;

    int depth = 0;
    for (; *side; side++) {
        depth += (*side == '(') - (*side == ')');
        if (depth == 0 && !strchr(NAME_LETTERS " /)", *side))
            return false;
    }
    return true;
}

/* Rounding such a side down would leave the end of the problem out of every launch alike. */
static bool side_value(const ShapeSpec *spec, size_t d, const Variables *variables,
                       long double *side, Error *error)
{
    if (!text_equal(spec->option, "--grid") || !shares_out_size(spec->sides[d]))
        return expression_whole(spec->sides[d], variables, side, error);

    bool ok = expression_real(spec->sides[d], variables, side, error);
    *side = ceill(*side);
    return ok;
}

bool shape_spec_value(const ShapeSpec *spec, const Variables *variables, Shape *shape, Error *error)
{
    *shape = spec->fixed;

    bool ok = true;
    long double items = 1;
    for (size_t d = 0; ok && d < MAX_DIMS && spec->sides[d]; d++) {
        long double side = 0;
        ok = side_value(spec, d, variables, &side, error);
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

char *macros_text(const Variables *variables)
{
    char *text = text_copy("");
    for (size_t i = 0; i < variables->macro_count; i++) {
        const Macro *macro = &variables->macros[i];
        text_append(&text, "%s%s=", i ? " " : "", macro->name);
        if (macro->text)
            text_append(&text, "%s", macro->text);
        else
            text_append(&text, "%.*Lg", macro->value == floorl(macro->value) ? 20 : 17,
                        macro->value);
    }
    return text;
}

char *macros_as_options(const char *macros)
{
    char *options = text_copy("");
    for (const char *at = macros; *(at += strspn(at, " ")); at += strcspn(at, " "))
        text_append(&options, "%s-D%.*s", *options ? " " : "", (int)strcspn(at, " "), at);
    return options;
}
