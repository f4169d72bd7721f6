#include "core/demangle.h"

#include <ctype.h>
#include <string.h>

#include "core/temp.h"
#include "core/text.h"

/* From the C++ runtime, whose header is not C. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

/* The parameters are the last pair of parentheses, and may hold further pairs. This ends the name
 * before them, and returns them with their closing parenthesis; NULL if there are none. */
static char *cut_parameters(char *name)
{
    char *at = strrchr(name, ')');
    for (int depth = 0; at && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0) {
            *at = '\0';
            return at + 1;
        }
    }
    return NULL;
}

static size_t prefix_length(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
}

/* Without the test, a kernel named "f" would be read as the type float. */
static char *demangle(const char *symbol)
{
    return prefix_length(symbol, "_Z") ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
}

char *demangle_name(const char *symbol)
{
    char *name = demangle(symbol);
    if (!name)
        return text_copy(symbol);
    cut_parameters(name);

    char *kept = name;
    for (const char *at = name + prefix_length(name, "void "); *at;) {
        at += prefix_length(at, "(anonymous namespace)::");
        while (prefix_length(at, "[abi:") && strchr(at, ']'))
            at = strchr(at, ']') + 1;

        bool number = isdigit((unsigned char)*at) && kept > name && strchr("< -)", kept[-1]);
        size_t length = number ? strspn(at, "0123456789") : strnlen(at, 1);
        kept = (char *)memmove(kept, at, length) + length;
        at += length + (number ? strspn(at + length, "ul") : 0);
    }
    *kept = '\0';
    return name;
}

TextList demangle_parameters(const char *symbol)
{
    char *name = temp_copy(temp_keep(demangle(symbol)));
    const char *start = name ? cut_parameters(name) : NULL;

    TextList types = {0};
    int depth = 0;
    for (const char *at = start; at && *at && depth >= 0; at++) {
        depth += (strchr("(<[{", *at) != NULL) - (strchr(")>]}", *at) != NULL);
        if ((depth < 0 || (depth == 0 && *at == ',')) && at > start) {
            start += strspn(start, " ");
            TEMP_APPEND(types.texts, types.count) = temp_format("%.*s", (int)(at - start), start);
            start = at + 1;
        }
    }
    return types;
}

const char *demangled_base(const char *name)
{
    size_t end = strcspn(name, "<");
    const char *colon = memrchr(name, ':', end);
    const char *start = colon ? colon + 1 : name;
    return temp_format("%.*s", (int)(name + end - start), start);
}

static bool same_but_for_spaces(const char *a, const char *a_end, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (a >= a_end || *a != *b)
            return a >= a_end && !*b;
    }
}

int demangled_closeness(const char *name, const char *wanted)
{
    const char *arguments = name + strcspn(name, "<");
    const char *end = strchr(wanted, '<') ? name + strlen(name) : arguments;
    for (const char *from = name; from && from < arguments;) {
        if (same_but_for_spaces(from, end, wanted))
            return from == name ? 2 : 1;
        from = strstr(from, "::");
        from = from ? from + 2 : NULL;
    }
    return 0;
}
