#include "sweep/expression.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 16
};

/* What stands inside one pair of brackets so far: `sum` plus the product in the making. */
typedef struct {
    double sum;
    double term;
    bool dividing;
} Level;

static const Level EMPTY = {.term = 1};

static bool read_variable(const char **at, const Variables *variables, double *value, Error *error)
{
    static const char AXES[] = "xyzn";

    const char *name = *at;
    while (isalnum((unsigned char)**at) || **at == '_')
        ++*at;

    int length = (int)(*at - name);
    bool local = name[0] == 'l';
    const char *axis = length == (local ? 2 : 1) ? strchr(AXES, name[length - 1]) : NULL;
    if (!axis)
        return error_set(error, "unknown name '%.*s'; use x, y, z, n, lx, ly, lz or ln",
                         length < 40 ? length : 40, name);
    if (local && variables->local.dims == 0)
        return error_set(error, "a buffer cannot depend on the local size; size it for the most "
                                "that any shape needs");

    Shape shape = local ? variables->local : variables->global;
    *value = (double)(*axis == 'n' ? shape_items(shape) : shape.size[axis - AXES]);
    return true;
}

static bool read_operand(const char **at, const Variables *variables, double *value, Error *error)
{
    if (isalpha((unsigned char)**at))
        return read_variable(at, variables, value, error);

    char *end = NULL;
    *value = strtod(*at, &end);
    if (end == *at)
        return error_set(error, "a number or a name is missing");

    /* As in a kernel's source: 0.5f, 16u. */
    *at = *end && strchr("fFuU", *end) ? end + 1 : end;
    return true;
}

static bool apply(Level *level, double operand, bool whole, Error *error)
{
    if (level->dividing && operand == 0)
        return error_set(error, "it divides by zero");

    level->term = level->dividing ? level->term / operand : level->term * operand;
    if (level->dividing && whole)
        level->term = trunc(level->term);
    return true;
}

bool expression_value(const char *text, const Variables *variables, double *value, Error *error)
{
    Level levels[MAX_DEPTH] = {EMPTY};
    Level *level = levels;

    for (const char *at = text;; at++) {
        for (; *at && strchr(" -(", *at); at++) {
            if (*at == '(' && level == &levels[MAX_DEPTH - 1])
                return error_set(error, "brackets nest more than %d deep", MAX_DEPTH - 1);
            if (*at == '(')
                *++level = EMPTY;
            else if (*at == '-')
                level->term = -level->term;
        }

        if (!read_operand(&at, variables, value, error) ||
            !apply(level, *value, variables->whole, error))
            return false;

        for (; *at == ' ' || (*at == ')' && level > levels); at++) {
            double inner = level->sum + level->term;
            if (*at == ')' && !apply(--level, inner, variables->whole, error))
                return false;
        }

        if (*at == '+' || *at == '-')
            *level = (Level){.sum = level->sum + level->term, .term = *at == '-' ? -1 : 1};
        else if (*at == '*' || *at == '/')
            level->dividing = *at == '/';
        else if (*at)
            return error_set(error, "unexpected '%.20s'; the arithmetic has + - * / and brackets",
                             at);
        else
            break;
    }

    *value = level->sum + level->term;
    if (level > levels)
        return error_set(error, "a bracket is not closed");
    return isfinite(*value) || error_set(error, "the value is too large");
}

bool expression_names_local(const char *text)
{
    return strchr(text, 'l') != NULL;
}
