#include "sweep/expression.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"

enum {
    MAX_PENDING = 32 /* operators and brackets that wait for their operands */
};

static const char AXES[] = "xyzn";

typedef enum {
    OP_OR,
    OP_AND,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_AT_MOST,
    OP_AT_LEAST,
    OP_LESS,
    OP_MORE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_NEGATE, /* this and the rest stand before their operand */
    OP_NOT,
    OP_BRACKET
} Operator;

/* In the order of Operator, which puts "<<" and "<=" before "<". */
static const struct {
    const char *sign;
    int precedence;
} OPERATORS[] = {{"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<<", 5}, {">>", 5},
                 {"<=", 4}, {">=", 4}, {"<", 4},  {">", 4},  {"+", 6},  {"-", 6},
                 {"*", 7},  {"/", 7},  {"%", 7},  {"-", 8},  {"!", 8},  {"(", 0}};

/* Dijkstra's shunting yard. A division by zero gives NaN, which && and || may still drop. */
typedef struct {
    const char *at;
    const Variables *variables;
    bool whole;
    Operator pending[MAX_PENDING];
    size_t pending_count;
    long double values[MAX_PENDING + 1];
    size_t value_count;
} Parser;

bool expression_is_size_name(const char *name, size_t length)
{
    return length == (name[0] == 'l' ? 2 : 1) && strchr(AXES, name[length - 1]);
}

bool expression_names_global(const char *text)
{
    for (const char *at = text; at && *at;) {
        size_t length = strspn(at, NAME_LETTERS);
        if (length == 1 && strchr(AXES, *at))
            return true;
        at += length ? length : 1;
    }
    return false;
}

static bool refuse_local(Error *error)
{
    return error_unsupported(error, "it cannot depend on the local size");
}

static bool read_name(Parser *parser, long double *value, Error *error)
{
    const Variables *variables = parser->variables;
    const char *name = parser->at;
    size_t length = strspn(name, NAME_LETTERS);
    parser->at += length;

    if (expression_is_size_name(name, length)) {
        Shape shape = name[0] == 'l' ? variables->local : variables->global;
        const char *axis = strchr(AXES, name[length - 1]);
        *value = (long double)(*axis == 'n' ? shape_items(shape) : shape.size[axis - AXES]);
        return shape.dims > 0 || refuse_local(error);
    }

    for (size_t i = 0; i < variables->macro_count; i++) {
        const Macro *macro = &variables->macros[i];
        if (strlen(macro->name) != length || strncmp(macro->name, name, length) != 0)
            continue;
        *value = macro->value;
        if (macro->needs_local)
            return refuse_local(error);
        return !isnan(*value) || error_set(error, "%s=%s is no number", macro->name, macro->text);
    }
    return error_set(error,
                     "unknown name '%.*s'; use x, y, z, n, lx, ly, lz, ln, or a macro of --tune or "
                     "--define",
                     length < 40 ? (int)length : 40, name);
}

static bool read_operand(Parser *parser, Error *error)
{
    long double *value = &parser->values[parser->value_count++];
    if (isalpha((unsigned char)*parser->at) || *parser->at == '_')
        return read_name(parser, value, error);

    char *end = NULL;
    *value = strtold(parser->at, &end);
    if (end == parser->at)
        return error_set(error, "a number or a name is missing");

    /* As in a kernel's source: 0.5f, 16u, 1ULL. */
    parser->at = end + strspn(end, "fFuUlL");
    return true;
}

static long double combine(Operator operation, long double a, long double b, bool whole)
{
    const long double widest_shift = 64;

    if ((operation == OP_AND && a == 0) || (operation == OP_OR && !isnan(a) && a != 0))
        return operation == OP_OR;
    if (isnan(a) || isnan(b))
        return (long double)NAN;

    switch (operation) {
    case OP_EQUAL:
        return a == b;
    case OP_UNEQUAL:
        return a != b;
    case OP_SHIFT_LEFT:
        return a * exp2l(fminl(b, widest_shift));
    case OP_SHIFT_RIGHT:
        return floorl(a / exp2l(fminl(b, widest_shift)));
    case OP_AT_MOST:
        return a <= b;
    case OP_AT_LEAST:
        return a >= b;
    case OP_LESS:
        return a < b;
    case OP_MORE:
        return a > b;
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
    case OP_NEGATE:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return b == 0 ? (long double)NAN : (whole ? a - fmodl(a, b) : a) / b;
    case OP_REMAINDER:
        return fmodl(a, b);
    case OP_NOT:
        return b == 0;
    default:
        return b != 0;
    }
}

/* Applies the pending operators that bind at least so tightly. */
static void reduce(Parser *parser, int precedence)
{
    while (parser->pending_count > 0 &&
           OPERATORS[parser->pending[parser->pending_count - 1]].precedence >= precedence) {
        Operator operation = parser->pending[--parser->pending_count];
        long double right = parser->values[--parser->value_count];
        long double left = operation < OP_NEGATE ? parser->values[--parser->value_count] : 0;
        long double value = combine(operation, left, right, parser->whole);

        /* Past 64 bits, digits would be lost in silence. */
        bool too_large = parser->whole && fmaxl(fabsl(left), fabsl(right)) >= 0x1p64L;
        parser->values[parser->value_count++] = too_large ? HUGE_VALL : value;
    }
}

/* Steps over the operator from `first` to before `end` that comes next, if one does. */
static bool take_operator(Parser *parser, size_t first, size_t end, Operator *found)
{
    parser->at += strspn(parser->at, " ");
    for (size_t i = first; i < end; i++) {
        size_t length = strlen(OPERATORS[i].sign);
        if (strncmp(parser->at, OPERATORS[i].sign, length) == 0) {
            parser->at += length;
            *found = (Operator)i;
            return true;
        }
    }
    return false;
}

static bool push(Parser *parser, Operator operation, Error *error)
{
    if (parser->pending_count == MAX_PENDING)
        return error_set(error, "brackets and signs nest more than %d deep", MAX_PENDING);
    parser->pending[parser->pending_count++] = operation;
    return true;
}

/* An operand, with the signs and brackets on both sides of it. */
static bool read_term(Parser *parser, Error *error)
{
    for (Operator prefix; take_operator(parser, OP_NEGATE, COUNT_OF(OPERATORS), &prefix);) {
        if (!push(parser, prefix, error))
            return false;
    }
    if (!read_operand(parser, error))
        return false;

    for (; *(parser->at += strspn(parser->at, " ")) == ')'; parser->at++) {
        reduce(parser, 1);
        if (parser->pending_count == 0)
            break;
        parser->pending_count--;
    }
    return true;
}

static bool evaluate(Parser parser, long double *value, Error *error)
{
    for (Operator infix;;) {
        if (!read_term(&parser, error))
            return false;
        if (!take_operator(&parser, 0, OP_NEGATE, &infix))
            break;
        reduce(&parser, OPERATORS[infix].precedence);
        if (!push(&parser, infix, error))
            return false;
    }

    if (*parser.at)
        return error_set(error, "unexpected '%.20s'; write C's arithmetic or comparisons",
                         parser.at);
    reduce(&parser, 1);
    if (parser.pending_count > 0)
        return error_set(error, "a bracket is not closed");

    *value = parser.values[0];
    if (isnan(*value))
        return error_set(error, "it divides by zero");
    return isfinite((double)*value) || error_set(error, "the value is too large");
}

bool expression_whole(const char *text, const Variables *variables, long double *value,
                      Error *error)
{
    return evaluate((Parser){text, variables, .whole = !strchr(text, '.')}, value, error);
}

bool expression_real(const char *text, const Variables *variables, long double *value, Error *error)
{
    return evaluate((Parser){text, variables, .whole = false}, value, error);
}
