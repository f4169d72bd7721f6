/* A recorded CUDA launch has pointers in its structs and in its memory, which hold the program's
 * addresses. A replay's memory lies elsewhere, so they are moved along. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t from; /* where the memory started */
    uint64_t to;
    size_t bytes;
} MemoryMove;

/* Moves each aligned 8 bytes that point into one of the memories, or else just past one's end. */
void pointers_move(const MemoryMove *moves, size_t count, void *data, size_t bytes);
