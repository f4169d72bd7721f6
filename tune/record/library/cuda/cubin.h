/* Reads a cubin, the ELF file of a module that CUDA has loaded. Anything else reads as empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *start; /* aligned as malloc() aligns */
    size_t bytes;
} Cubin;

bool cubin_has_kernel(Cubin cubin, const char *name);

/* The name of its next __constant__ or __device__ variable; NULL after the last. *position starts
 * at 0. The compiler's own strings are passed over. */
const char *cubin_next_variable(Cubin cubin, size_t *position);

/* Whether the kernel has named barriers or mbarriers. These wait for a stated number of threads, so
 * a block of another size may hang. */
bool cubin_counts_threads(Cubin cubin, const char *kernel);
