#include "sweep/mangled.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/text.h"

/* A name stands after its length: 3add. */
static bool read_identifier(const char **at, const char *separator, char **name)
{
    char *end = NULL;
    size_t length = isdigit((unsigned char)**at) ? strtoul(*at, &end, 10) : 0;
    if (length == 0 || length > strlen(end))
        return false;

    /* An anonymous namespace has no name in the source. */
    if (strncmp(end, "_GLOBAL__N", strlen("_GLOBAL__N")) != 0)
        text_append(name, "%s%.*s", *name ? separator : "", (int)length, end);
    *at = end + length;
    return true;
}

/* L, the type's letter, the digits with n for a minus, and E. */
static bool read_literal(const char **at, char **name)
{
    char type = (*at)[1];
    if (!islower((unsigned char)type))
        return false;

    bool negative = (*at)[2] == 'n';
    const char *digits = *at + 2 + negative;
    int count = (int)strspn(digits, "0123456789");
    if (count == 0 || digits[count] != 'E')
        return false;

    if (type == 'b')
        text_append(name, "%s", *digits == '0' ? "false" : "true");
    else
        text_append(name, "%s%.*s", negative ? "-" : "", count, digits);
    *at = digits + count + 1;
    return true;
}

static bool read_argument(const char **at, char **name)
{
    static const char *const TYPES[] = {
        "bbool",  "cchar",           "asigned char", "hunsigned char",
        "sshort", "tunsigned short", "iint",         "junsigned int",
        "llong",  "munsigned long",  "xlong long",   "yunsigned long long",
        "ffloat", "ddouble",
    };
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (**at == TYPES[i][0]) {
            text_append(name, "%s", TYPES[i] + 1);
            ++*at;
            return true;
        }
    }
    return **at == 'L' ? read_literal(at, name) : read_identifier(at, "", name);
}

static void append_arguments(const char *at, char **name)
{
    char *arguments = text_copy("");
    bool known = true;
    while (known && *at != 'E') {
        text_append(&arguments, "%s", *arguments ? ", " : "");
        known = read_argument(&at, &arguments);
    }
    text_append(name, "<%s>", known ? arguments : "...");
    free(arguments);
}

char *mangled_source_name(const char *symbol)
{
    if (strncmp(symbol, "_Z", 2) != 0)
        return text_copy(symbol);

    bool nested = symbol[2] == 'N';
    const char *at = symbol + 2 + nested;
    char *name = NULL;
    do
        at += *at == 'L'; /* internal linkage */
    while (read_identifier(&at, "::", &name) && nested);

    if (name && *at == 'I')
        append_arguments(at + 1, &name);
    return name ? name : text_copy(symbol);
}
