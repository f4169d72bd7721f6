#include "core/temp.h"

#include <stdlib.h>

#include "core/alloc.h"
#include "core/text.h"

/* Each entry is an allocation of its own, so AddressSanitizer catches a use after its release. */
static _Thread_local void **stack;
static _Thread_local size_t depth;

static void *push(void *memory)
{
    APPEND(stack, depth) = memory;
    return memory;
}

const char *temp_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return push(text);
}

const char *temp_keep(char *text)
{
    return text ? push(text) : NULL;
}

void *temp_array(size_t count, size_t size)
{
    return push(alloc_array(count, size));
}

TempMark temp_mark(void)
{
    return (TempMark){depth};
}

void temp_release(TempMark mark)
{
    while (depth > mark.depth)
        free(stack[--depth]);

    if (depth == 0) {
        free(stack);
        stack = NULL;
    }
}
