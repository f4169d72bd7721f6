#include "tune/sweep/job/expression.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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

typedef struct {
    long double value;
    NumberType type;

    /* These serve DIVIDE_TO_COVER. */
    bool follows_size;
    long double without_size; /* the value if the global size were 0 */
    bool was_rounded_up;      /* it is a quotient, and 1 more than C's */
    bool is_correction;       /* it is the literal 1, or a comparison that holds */
} Operand;

/* Dijkstra's shunting yard. A division by zero gives NaN, which && and || may still drop. */
typedef struct {
    const char *at;
    const Variables *variables;
    Division division;
    Operator pending[MAX_PENDING];
    size_t pending_count;
    Operand values[MAX_PENDING + 1];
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

static bool read_macro(const Parser *parser, const Macro *macro, Operand *operand, Error *error)
{
    *operand =
        (Operand){macro->number.value, macro->number.type, .without_size = macro->number.value};
    if (macro->needs_local)
        return refuse_local(error);
    if (macro->rounds_size_down && parser->division == DIVIDE_TO_COVER)
        return error_set(error,
                         "%s is rounded down, which would leave out the end of the problem; round "
                         "it up, as in (n+7)/8",
                         macro->name);
    return !isnan(operand->value) ||
           error_set(error, "%s=%s is no number", macro->name, macro->text);
}

static bool read_name(Parser *parser, Operand *operand, Error *error)
{
    const Variables *variables = parser->variables;
    const char *name = parser->at;
    size_t length = strspn(name, NAME_LETTERS);
    parser->at += length;

    if (expression_is_size_name(name, length)) {
        bool is_local = name[0] == 'l';
        Shape shape = is_local ? variables->local : variables->global;
        const char *axis = strchr(AXES, name[length - 1]);
        long double value =
            (long double)(*axis == 'n' ? shape_items(shape) : shape.size[axis - AXES]);
        *operand =
            (Operand){value, .follows_size = !is_local, .without_size = is_local ? value : 0};
        return shape.dims > 0 || refuse_local(error);
    }

    for (size_t i = 0; i < variables->macro_count; i++) {
        const Macro *macro = &variables->macros[i];
        if (strlen(macro->name) == length && strncmp(macro->name, name, length) == 0)
            return read_macro(parser, macro, operand, error);
    }
    return error_set(error,
                     "unknown name '%.*s'; use x, y, z, n, lx, ly, lz, ln, or a macro of --tune or "
                     "--define",
                     length < 40 ? (int)length : 40, name);
}

/* Reads a literal as a kernel's source has it: 0.5f, 16u, 0x10. *at stays if there is none. */
static Number read_literal(const char **at, bool *is_octal)
{
    const char *start = *at;
    char *end = NULL;
    Number number = {isdigit((unsigned char)*start) || *start == '.' ? strtold(start, &end) : 0,
                     TYPE_INTEGER};
    if (!end || end == start)
        return (Number){(long double)NAN, TYPE_INTEGER};

    bool is_hexadecimal = strncasecmp(start, "0x", 2) == 0;
    if (start + strcspn(start, is_hexadecimal ? ".pP" : ".eE") < end || tolower(*end) == 'f')
        number.type = tolower(*end) == 'f' ? TYPE_FLOAT : TYPE_DOUBLE;

    *is_octal = number.type == TYPE_INTEGER && *start == '0' && isdigit((unsigned char)start[1]);
    if (*is_octal)
        number.value = (long double)strtoull(start, &end, 8);
    *at = end + strspn(end, "fFuUlL");
    return number;
}

Number expression_literal(const char *text)
{
    bool is_octal = false;
    const char *at = text + (*text == '-' || *text == '+');
    Number number = read_literal(&at, &is_octal);
    number.value = *at ? (long double)NAN : *text == '-' ? -number.value : number.value;
    return number;
}

static bool read_operand(Parser *parser, Error *error)
{
    Operand *operand = &parser->values[parser->value_count++];
    if (isalpha((unsigned char)*parser->at) || *parser->at == '_')
        return read_name(parser, operand, error);

    bool is_octal = false;
    Number number = read_literal(&parser->at, &is_octal);
    *operand = (Operand){number.value, number.type, .without_size = number.value,
                         .is_correction = number.value == 1};
    if (is_octal)
        return error_set(error, "C reads a number with a leading 0 as octal; leave out the 0");
    return !isnan(number.value) || error_set(error, "a number or a name is missing");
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

/* Makes a result of C's cover the global size. */
static void round_to_cover(Operator operation, Operand left, Operand right, Operand *result)
{
    if (operation == OP_DIVIDE || operation == OP_SHIFT_RIGHT) {
        long double divisor = operation == OP_DIVIDE ? right.value : exp2l(right.value);
        result->was_rounded_up = left.follows_size && left.without_size < divisor - 1 &&
                                 result->value * divisor < left.value;
        result->value += result->was_rounded_up;
    }

    /* Whoever adds 1 to a quotient has rounded it up already. */
    if (operation == OP_ADD && ((left.was_rounded_up && right.is_correction) ||
                                (right.was_rounded_up && left.is_correction)))
        result->value--;
}

static Operand apply(Operator operation, Operand left, Operand right, Division division)
{
    bool is_arithmetic = operation >= OP_ADD && operation <= OP_NEGATE;
    NumberType type = !is_arithmetic           ? TYPE_INTEGER
                      : left.type > right.type ? left.type
                                               : right.type;
    bool whole = type == TYPE_INTEGER && division != DIVIDE_EXACTLY;

    Operand result = {
        .value = combine(operation, left.value, right.value, whole),
        .type = type,
        .follows_size = left.follows_size || right.follows_size,
        .without_size = combine(operation, left.without_size, right.without_size, whole),
    };
    result.without_size = isnan(result.without_size) ? 0 : result.without_size;
    result.is_correction = result.value == 1 && !is_arithmetic && operation != OP_SHIFT_LEFT &&
                           operation != OP_SHIFT_RIGHT;
    if (whole && division == DIVIDE_TO_COVER)
        round_to_cover(operation, left, right, &result);

    /* Past 64 bits, digits would be lost in silence. */
    if (whole && fmaxl(fabsl(left.value), fabsl(right.value)) >= 0x1p64L)
        result.value = HUGE_VALL;
    return result;
}

/* Applies the pending operators that bind at least so tightly. */
static void reduce(Parser *parser, int precedence)
{
    while (parser->pending_count > 0 &&
           OPERATORS[parser->pending[parser->pending_count - 1]].precedence >= precedence) {
        Operator operation = parser->pending[--parser->pending_count];
        Operand right = parser->values[--parser->value_count];
        Operand left = operation < OP_NEGATE ? parser->values[--parser->value_count] : (Operand){0};
        parser->values[parser->value_count++] = apply(operation, left, right, parser->division);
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

bool expression_evaluate(const char *text, const Variables *variables, Division division,
                         Number *number, Error *error)
{
    Parser parser = {text, variables, .division = division};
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

    *number = (Number){parser.values[0].value, parser.values[0].type};
    if (division == DIVIDE_TO_COVER && parser.values[0].follows_size)
        number->value = ceill(number->value);
    if (isnan(number->value))
        return error_set(error, "it divides by zero");
    return isfinite((double)number->value) || error_set(error, "the value is too large");
}

bool expression_whole(const char *text, const Variables *variables, long double *value,
                      Error *error)
{
    Number number = {0};
    bool ok = expression_evaluate(text, variables, DIVIDE_AS_C, &number, error);
    *value = number.value;
    return ok;
}

bool expression_real(const char *text, const Variables *variables, long double *value, Error *error)
{
    Number number = {0};
    bool ok = expression_evaluate(text, variables, DIVIDE_EXACTLY, &number, error);
    *value = number.value;
    return ok;
}
