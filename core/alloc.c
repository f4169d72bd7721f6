#include "core/alloc.h"
#include "core/integers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *alloc_checked(void *pointer)
{
    if (!pointer) {
        fputs("wgprobe: out of memory\n", stderr);
        _Exit(2);
    }
    return pointer;
}

void *alloc_array(size_t count, size_t size)
{
    return alloc_checked(calloc(count ? count : 1, size ? size : 1));
}

void *alloc_one_more(void *array, size_t count, size_t size)
{
    /* The capacity is implied: the next power of two. */
    if (is_power_of_two(count))
        array = alloc_checked(reallocarray(array, count ? 2 * count : 1, size));

    memset((char *)array + count * size, 0, size);
    return array;
}
