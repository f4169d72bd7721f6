#include "core/temp.h"

#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "core/text.h"

/* Each entry is an allocation of its own, so AddressSanitizer catches a use after its release. */
static _Thread_local struct Entry {
    void *object;
    void (*release)(void *object);
} * stack;
static _Thread_local size_t depth;

void *temp_own(void *object, void (*release)(void *object))
{
    if (object)
        APPEND(stack, depth) = (struct Entry){object, release};
    return object;
}

const char *temp_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return temp_keep(text);
}

const char *temp_join(const char *first, const char *separator, const char *second)
{
    if (!first || !second)
        return first ? first : second;
    return temp_format("%s%s%s", first, separator, second);
}

char *temp_copy(const char *text)
{
    return temp_own(text_copy(text), free);
}

const char *temp_keep(char *text)
{
    return temp_own(text, free);
}

void *temp_array(size_t count, size_t size)
{
    return temp_own(alloc_array(count, size), free);
}

void *temp_one_more(void *array, size_t count, size_t size)
{
    /* The capacity is implied: the next power of two. */
    if (!is_power_of_two(count))
        return array;

    void *larger = temp_array(count ? 2 * count : 1, size);
    return count ? memcpy(larger, array, count * size) : larger;
}

TempMark temp_mark(void)
{
    return (TempMark){depth};
}

void temp_release(TempMark mark)
{
    while (depth > mark.depth) {
        depth--;
        stack[depth].release(stack[depth].object);
    }

    if (depth == 0) {
        free(stack);
        stack = NULL;
    }
}
