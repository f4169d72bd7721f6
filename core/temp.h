/* Temporary strings and arrays, which need no free() on each way out of a function.
 *
 * Each thread has a stack of them. Whatever is put on it lives until temp_release() is called with
 * a mark taken earlier, and is never passed to free(). A function that words something returns a
 * `const char *` from here; a plain `char *` is still the caller's to free().
 *
 * command_run() releases everything when a command ends, and probe_run() when a probe does, so most
 * code needs no mark. Take one
 *   - in the body of a loop whose length the input sets (results, launches), to bound the memory;
 *   - in a thread's function, since nothing else releases that thread's stack.
 * A structure that outlives the enclosing mark must hold a text_copy().
 *
 * To build a text in many steps, use text_append() or a TextStream, and then temp_keep(). */
#pragma once

#include <stddef.h>

#include "core/error.h"

const char *temp_format(const char *format, ...) PRINTF_LIKE(1, 2);

/* Makes *text, which may be NULL, a longer copy of itself. For a few steps, since each is kept. */
#define temp_append(text, ...) (*(text) = temp_join(*(text), "", temp_format(__VA_ARGS__)))

/* Both texts with the separator between them, or the one that is not NULL. */
const char *temp_join(const char *first, const char *separator, const char *second);

/* A copy that the caller may change, as strsep() does. NULL gives NULL. */
char *temp_copy(const char *text);

/* Takes over a text that would otherwise need free(), and returns it. NULL gives NULL. */
const char *temp_keep(char *text);

/* Zeroed, and never NULL. */
void *temp_array(size_t count, size_t size) __attribute__((returns_nonnull));

/* As APPEND(), for an array that lives on the stack. */
#define TEMP_APPEND(array, count)                                               \
    (*((array) = temp_one_more((array), (count), sizeof(__typeof__(*(array)))), \
       &(array)[(count)++]))
void *temp_one_more(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

/* Takes over any object, for `release` to free, and returns it. */
void *temp_own(void *object, void (*release)(void *object));

typedef struct {
    size_t depth;
} TempMark;

TempMark temp_mark(void);

/* Frees all that this thread has put on its stack since it took the mark. */
void temp_release(TempMark mark);
