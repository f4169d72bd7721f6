/* Temporary strings and arrays, for code that words and prints things.
 *
 * Each thread has a stack of them. Whatever is put on it lives until temp_release() is called with
 * a mark taken earlier, and is never passed to free(). A function that words something returns a
 * `const char *` from here; a plain `char *` is still the caller's to free().
 *
 * command_run() releases everything when a command ends, so most code needs no mark. Take one
 *   - in the body of a loop whose length the input sets (results, launches), to bound the memory;
 *   - in a thread's function, since nothing else releases that thread's stack.
 * A structure that outlives the enclosing mark must hold a text_copy().
 *
 * To build a text in many steps, use text_append() or a TextStream, and then temp_keep(). */
#pragma once

#include <stddef.h>

#include "core/error.h"

const char *temp_format(const char *format, ...) PRINTF_LIKE(1, 2);

/* Takes over a text that would otherwise need free(), and returns it. NULL gives NULL. */
const char *temp_keep(char *text);

/* Zeroed, and never NULL. */
void *temp_array(size_t count, size_t size) __attribute__((returns_nonnull));

typedef struct {
    size_t depth;
} TempMark;

TempMark temp_mark(void);

/* Frees all that this thread has put on its stack since it took the mark. */
void temp_release(TempMark mark);
