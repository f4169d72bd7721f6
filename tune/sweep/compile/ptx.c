#include "tune/sweep/compile/ptx.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/demangle.h"
#include "core/temp.h"
#include "core/text.h"

typedef struct {
    const char *start;
    size_t length; /* 0 at the end of the text */
} Token;

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c == '%';
}

static const char *skip_blanks(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n");
        if (strncmp(at, "//", 2) == 0) {
            at += strcspn(at, "\n");
        } else if (strncmp(at, "/*", 2) == 0) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

/* A word, a directive with its dot, a string, or one other character. */
static Token next_token(const char **at)
{
    const char *start = skip_blanks(*at);
    const char *end = start + (*start != '\0');
    if (*start == '"')
        end += strcspn(end, "\"\n");
    if (*start == '"' && *end == '"')
        end++;
    while ((*start == '.' || is_word(*start)) && is_word(*end))
        end++;

    *at = end;
    return (Token){start, (size_t)(end - start)};
}

static bool is(Token token, const char *text)
{
    return token.length == strlen(text) && strncmp(token.start, text, token.length) == 0;
}

static uint64_t next_count(const char **at)
{
    uint64_t count = strtoull(next_token(at).start, NULL, 0);
    return count <= UINT16_MAX ? count : 0;
}

/* A pointer is declared as a 64-bit integer, and newer targets declare only bits. */
static void read_type(Token token, KernelParameter *parameter)
{
    static const struct {
        const char *directive;
        KernelParameter parameter;
    } TYPES[] = {
        {".b8", {ARG_VALUE, 1, "", ""}},        {".b16", {ARG_VALUE, 2, "", ""}},
        {".b32", {ARG_VALUE, 4, "", ""}},       {".b64", {ARG_END, 8, "", ""}},
        {".u8", {ARG_VALUE, 1, "char", ""}},    {".s8", {ARG_VALUE, 1, "char", ""}},
        {".u16", {ARG_VALUE, 2, "short", ""}},  {".s16", {ARG_VALUE, 2, "short", ""}},
        {".u32", {ARG_VALUE, 4, "int", ""}},    {".s32", {ARG_VALUE, 4, "int", ""}},
        {".u64", {ARG_END, 8, "long", ""}},     {".s64", {ARG_END, 8, "long", ""}},
        {".f16", {ARG_VALUE, 2, "half", ""}},   {".f32", {ARG_VALUE, 4, "float", ""}},
        {".f64", {ARG_VALUE, 8, "double", ""}},
    };
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (is(token, TYPES[i].directive))
            *parameter = TYPES[i].parameter;
    }
}

static Shape read_shape(const char **at)
{
    Shape shape = shape_3d(1, 1, 1);
    for (size_t d = 0; d < MAX_DIMS; d++) {
        shape.size[d] = next_count(at);
        if (*skip_blanks(*at) != ',')
            break;
        next_token(at);
    }
    return shape_items(shape) ? shape : (Shape){0};
}

/* Whether the block in braces that comes next has this token. */
static bool body_has(const char *at, Token wanted)
{
    int depth = 0;
    for (Token token = next_token(&at); token.length; token = next_token(&at)) {
        depth += is(token, "{") - is(token, "}");
        if (depth == 0 && (is(token, "}") || is(token, ";")))
            break;
        if (depth > 0 && token.length == wanted.length &&
            !strncmp(token.start, wanted.start, token.length))
            return true;
    }
    return false;
}

/* The same, or a function that it calls has. Functions that only those call are not searched, but
 * nvcc inlines nearly all. */
static bool kernel_uses(const char *module, const char *kernel, Token wanted)
{
    bool used = body_has(kernel, wanted);
    for (Token token = next_token(&module); !used && token.length; token = next_token(&module)) {
        if (!is(token, ".func"))
            continue;

        /* The name may follow a list of what the function returns. */
        if (*skip_blanks(module) == '(')
            module += strcspn(module, ")") + (strchr(module, ')') != NULL);
        Token name = next_token(&module);
        used = body_has(module, wanted) && body_has(kernel, name);
    }
    return used;
}

/* Dynamic shared memory is declared as in `.extern .shared .align 16 .b8 name[];`. */
static bool uses_dynamic_shared(const char *module, const char *kernel)
{
    const char *at = module;
    for (Token token = next_token(&at); token.length; token = next_token(&at)) {
        if (!is(token, ".extern") || !is(next_token(&at), ".shared"))
            continue;

        while (token.length && *skip_blanks(at) != '[')
            token = next_token(&at);
        if (kernel_uses(module, kernel, token))
            return true;
    }
    return false;
}

/* `kernel` is the text after the kernel's name. */
static KernelTraits read_traits(const char *module, const char *kernel)
{
    /* A cooperative launch passes the address of the grid's barrier in this register. */
    static const char GRID_BARRIER[] = "%envreg1";

    KernelTraits traits = {
        .is_cooperative = kernel_uses(module, kernel, (Token){GRID_BARRIER, strlen(GRID_BARRIER)}),
        .uses_dynamic_local = uses_dynamic_shared(module, kernel),
    };
    KernelSignature *signature = &traits.signature;
    KernelParameter none = {0};
    KernelParameter *parameter = &none;

    const char *at = kernel;
    for (Token token = next_token(&at); token.length && !is(token, "{"); token = next_token(&at)) {
        if (is(token, ".param"))
            parameter = &APPEND(signature->parameters, signature->count);
        else if (is(token, "["))
            *parameter = (KernelParameter){ARG_VALUE, .bytes = parameter->bytes * next_count(&at)};
        else if (is(token, ".reqntid"))
            signature->required_local = read_shape(&at);
        else if (is(token, ".reqnctapercluster"))
            traits.cluster = read_shape(&at);
        else if (*token.start == '.')
            read_type(token, parameter);
        else if (parameter->bytes && is_word(*token.start) && !isdigit((unsigned char)*token.start))
            traits.unread_pointers =
                parameter->kind == ARG_END && *skip_blanks(at) != '[' && !body_has(at, token)
                    ? traits.unread_pointers + 1
                    : 0;
    }
    return traits;
}

/* Collects the symbols that a name may stand for. */
typedef struct {
    const char *wanted;
    const char *noun;
    char *all; /* the name of every symbol */

    /* These are of the closest matches. */
    int closeness;
    size_t matches;
    const char *names;
    const char *symbols;
    const char *after; /* the PTX that follows the first */
    bool alike;        /* two have the same name in the source */
} Lookup;

static void consider(Lookup *lookup, Token token, const char *after)
{
    const char *symbol = temp_format("%.*s", (int)token.length, token.start);
    const char *name = temp_keep(demangle_name(symbol));
    text_append(&lookup->all, "%s%s", lookup->all ? ", " : "", name);

    int closeness =
        text_equal(symbol, lookup->wanted) ? 3 : demangled_closeness(name, lookup->wanted);
    if (closeness > lookup->closeness) {
        *lookup = (Lookup){lookup->wanted, lookup->noun, lookup->all, closeness, 1,
                           name,           symbol,       after,       false};
    } else if (closeness > 0 && closeness == lookup->closeness) {
        lookup->matches++;
        lookup->alike = lookup->alike || strstr(lookup->names, name);
        lookup->names = temp_format("%s, %s", lookup->names, name);
        lookup->symbols = temp_format("%s, %s", lookup->symbols, symbol);
    }
}

static const char *conclude(const Lookup *lookup, Error *error)
{
    if (lookup->matches == 0)
        error_set(error, "there is no %s '%.100s'; the file has %s", lookup->noun, lookup->wanted,
                  lookup->all ? lookup->all : "none");
    if (lookup->matches > 1)
        error_set(error, "several %ss are called '%.100s'; name one of %s", lookup->noun,
                  lookup->wanted, lookup->alike ? lookup->symbols : lookup->names);
    free(lookup->all);
    return lookup->matches == 1 ? lookup->symbols : NULL;
}

const char *ptx_find_kernel(const char *ptx, const char *name, KernelTraits *traits, Error *error)
{
    const char *module = ptx;
    Lookup lookup = {.wanted = name, .noun = "kernel"};
    for (Token token = next_token(&ptx); token.length; token = next_token(&ptx)) {
        if (!is(token, ".entry"))
            continue;

        /* A kernel whose address is taken is first declared without its body. */
        token = next_token(&ptx);
        if (ptx[strcspn(ptx, ";{")] != ';')
            consider(&lookup, token, ptx);
    }

    if (lookup.matches == 1)
        *traits = read_traits(module, lookup.after);
    return conclude(&lookup, error);
}

/* The name of the next variable at file scope; of length 0 at the end. */
static Token next_variable(const char **at)
{
    int depth = 0;
    bool declaring = false;
    for (Token token = next_token(at); token.length; token = next_token(at)) {
        depth += is(token, "{") + is(token, "(") - is(token, "}") - is(token, ")");
        if (depth == 0 && (is(token, ".const") || is(token, ".global")))
            declaring = true;
        else if (declaring && depth == 0 && is_word(*token.start) &&
                 !isdigit((unsigned char)*token.start))
            return token;
    }
    return (Token){*at, 0};
}

const char *ptx_find_variable(const char *ptx, const char *name, Error *error)
{
    Lookup lookup = {.wanted = name, .noun = "__constant__ variable"};
    for (Token token = next_variable(&ptx); token.length; token = next_variable(&ptx))
        consider(&lookup, token, ptx);
    return conclude(&lookup, error);
}

const char *ptx_target(const char *ptx)
{
    for (Token token = next_token(&ptx); token.length && !is(token, ".target");)
        token = next_token(&ptx);

    Token target = next_token(&ptx);
    return temp_format("%.*s", (int)target.length, target.start);
}

const char *ptx_pointer_target(const char *ptx, const char *pointer)
{
    for (Token token = next_variable(&ptx); token.length; token = next_variable(&ptx)) {
        if (is(token, pointer) && is(next_token(&ptx), "=")) {
            token = next_token(&ptx);
            return temp_format("%.*s", (int)token.length, token.start);
        }
    }
    return NULL;
}
