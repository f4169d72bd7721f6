/* The memory that a CUDA launch can reach, and its copies on disk. Nothing declares which of a
 * kernel's bytes are pointers, so each aligned 8 bytes are looked up: in its arguments, in its
 * module's variables, and in the memory that those lead to. Whole allocations are kept. */
#pragma once

#include "tune/record/library/cuda/functions.h"
#include "tune/record/library/keeping.h"

typedef struct {
    CUdeviceptr address;
    size_t bytes;
    const char *variable; /* its name, if it is one of the module's */
    bool is_linked;       /* it holds pointers, or one that is no argument by itself leads to it */
    bool changed;
} Memory;

/* Needs memories_free() even after a failure. */
typedef struct {
    Keeping *keeping;
    CUdevice device;
    Memory all[MAX_KEPT_ARGUMENTS];
    size_t count;
    uint64_t bytes;

    size_t misses;   /* numbers in memory that looked like pointers, and were none */
    CUstream stream; /* our own */
    char *chunk;
} Memories;

/* Starts with the variables. Each of these sets the keeping's reason if it fails. */
bool memories_start(Memories *memories, Keeping *keeping, const Function *function,
                    CUcontext context);

/* Adds what an argument's value points to. `number` counts from 1. */
bool memories_add_argument(Memories *memories, const unsigned char *value, size_t bytes,
                           size_t number);

/* Adds what the memory points to. The work before the launch must have ended. */
bool memories_follow_pointers(Memories *memories);

/* Write the files; the second, only for memories that changed. */
bool memories_save_before(Memories *memories);
bool memories_save_after(Memories *memories);

/* The one that this value points into, if it is a pointer by itself; else NULL. */
const Memory *memories_find_target(const Memories *memories, const unsigned char *value,
                                   size_t bytes, size_t *offset);

void memories_free(Memories *memories);
