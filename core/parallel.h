/* Shares a long loop among the processors that this process may use. */
#pragma once

#include <stddef.h>

enum {
    MAX_LOOP_PARTS = 16
};

typedef struct {
    size_t index; /* below MAX_LOOP_PARTS */
    size_t from;
    size_t to;
} LoopPart;

/* Calls `work` for parts that together cover 0 to `count`, each in a thread, and waits for them. A
 * short loop is one part. `work` must make no temporary strings (see temp.h). */
void parallel_loop(size_t count, void (*work)(void *context, LoopPart part), void *context);
