#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void error_format(Error *error, bool unsupported, const char *format, ...)
{
    /* Formatted aside, since an argument may be the old message. */
    Error next = {.unsupported = unsupported};

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(next.message, sizeof next.message, format, arguments);
    va_end(arguments);

    *error = next;
}

void error_prepend(Error *error, const char *format, ...)
{
    char context[ERROR_MESSAGE_SIZE / 2];

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);

    bool out_of_memory = error->out_of_memory;
    error_format(error, error->unsupported, "%s: %s", context, error->message);
    error->out_of_memory = out_of_memory;
}

void abort_on_bug(const char *format, ...)
{
    fputs("wgprobe: internal error: ", stderr);

    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);

    fputc('\n', stderr);
    abort();
}
