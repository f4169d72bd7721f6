/* A preloaded library of the usual kind, which finds the function that it wraps with RTLD_NEXT. If
 * that search started from any other library, it would find itself or nothing. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int puts(const char *text) /* NOLINT(readability-inconsistent-declaration-parameter-name) */
{
    int (*next)(const char *) = NULL;
    void *address = dlsym(RTLD_NEXT, "puts");
    memcpy(&next, &address, sizeof next);
    if (!next || next == puts)
        return EOF;

    fputs("wrapped ", stdout);
    return next(text);
}
