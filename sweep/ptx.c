#include "sweep/ptx.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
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

/* From after the kernel's name to its body. */
static KernelSignature read_signature(const char *at)
{
    KernelSignature signature = {0};
    KernelParameter beyond = {0};
    KernelParameter *parameter = &beyond;

    for (Token token = next_token(&at); token.length && !is(token, "{"); token = next_token(&at)) {
        if (is(token, ".param"))
            parameter = ++signature.count <= MAX_ARGS ? &signature.parameters[signature.count - 1]
                                                      : &beyond;
        else if (is(token, "["))
            *parameter = (KernelParameter){ARG_VALUE, .bytes = parameter->bytes * next_count(&at)};
        else if (is(token, ".reqntid"))
            signature.required_local = read_shape(&at);
        else
            read_type(token, parameter);
    }
    return signature;
}

/* A mangled name spells each part after its length: ns::add(...) is _ZN2ns3addE... Sets *last to
 * the function's own name. */
static char *plain_name(const char *entry, size_t *last)
{
    *last = 0;
    if (strncmp(entry, "_Z", 2) != 0)
        return text_copy(entry);

    bool nested = entry[2] == 'N';
    const char *at = entry + 2 + nested;
    char *plain = NULL;
    do {
        char *end = NULL;
        at += *at == 'L';
        size_t length = isdigit((unsigned char)*at) ? strtoul(at, &end, 10) : 0;
        if (length == 0 || length > strlen(end))
            break;

        *last = plain ? strlen(plain) + 2 : 0;
        text_append(&plain, "%s%.*s", plain ? "::" : "", (int)length, end);
        at = end + length;
    } while (nested);
    return plain ? plain : text_copy(entry);
}

char *ptx_find_kernel(const char *ptx, const char *name, KernelSignature *signature, Error *error)
{
    char *found = NULL;
    size_t matches = 0;
    Error all = {.message = ""};

    for (Token token = next_token(&ptx); token.length; token = next_token(&ptx)) {
        if (!is(token, ".entry"))
            continue;

        token = next_token(&ptx);
        char *entry = text_format("%.*s", (int)token.length, token.start);
        size_t last = 0;
        char *plain = plain_name(entry, &last);
        if (text_equal(name, entry) || text_equal(name, plain) || text_equal(name, plain + last)) {
            *signature = read_signature(ptx);
            text_append(&found, "%s%s", matches++ ? ", " : "", entry);
        }

        error_set(&all, "%s%s%s", all.message, *all.message ? ", " : "", plain);
        free(plain);
        free(entry);
    }

    if (matches == 1)
        return found;
    if (matches > 1)
        error_set(error, "several kernels are called '%.100s'; name one of %s", name, found);
    else
        error_set(error, "there is no kernel '%.100s'; the file has %s", name,
                  *all.message ? all.message : "none");
    free(found);
    return NULL;
}
