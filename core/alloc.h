/* Allocation that cannot fail: when memory runs out, the process says so and exits. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Grows `array` (NULL at first) by one zeroed element and names that element. Pointers into the
 * array do not survive. */
#define APPEND(array, count)                                                     \
    (*((array) = alloc_one_more((array), (count), sizeof(__typeof__(*(array)))), \
       &(array)[(count)++]))

/* Zeroed, and never NULL even for no elements. Release with free(). */
void *alloc_array(size_t count, size_t size) __attribute__((returns_nonnull));

/* Returns `pointer`, or exits if an allocator gave NULL. */
void *alloc_checked(void *pointer) __attribute__((returns_nonnull));

/* Makes room for one more element, and zeroes it. APPEND() calls this. */
void *alloc_one_more(void *array, size_t count, size_t size) __attribute__((returns_nonnull));
