#include "core/demangle.h"

#include <ctype.h>
#include <string.h>

#include "core/text.h"

/* From the C++ runtime, whose header is not C. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

/* The parameters are the last pair of parentheses, and may hold further pairs. */
static void drop_parameters(char *name)
{
    char *at = strrchr(name, ')');
    for (int depth = 0; at && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0) {
            *at = '\0';
            return;
        }
    }
}

static size_t prefix_length(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
}

char *demangle_name(const char *symbol)
{
    /* Without this test, a kernel named "f" would be read as the type float. */
    char *name = prefix_length(symbol, "_Z") ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    if (!name)
        return text_copy(symbol);
    drop_parameters(name);

    char *kept = name;
    for (const char *at = name + prefix_length(name, "void "); *at;) {
        at += prefix_length(at, "(anonymous namespace)::");

        bool number = isdigit((unsigned char)*at) && kept > name && strchr("< -)", kept[-1]);
        size_t length = number ? strspn(at, "0123456789") : strnlen(at, 1);
        kept = (char *)memmove(kept, at, length) + length;
        at += length + (number ? strspn(at + length, "ul") : 0);
    }
    *kept = '\0';
    return name;
}
