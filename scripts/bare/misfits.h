/* A program with badly sized launches, as `scripts/bench record` records it and then changes it.
 *
 *     misfits [NAME GROUPS_X GROUPS_Y LOCAL_X LOCAL_Y]...
 *
 * It prints each kernel's time for one launch, in microseconds, and a checksum of its first output.
 */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LAUNCHES = 20, /* that are timed together */
    ROUNDS = 5     /* of which the fastest counts */
};

// clang-format off
#define MISFITS(X) \
    X(scale,       1 << 24,    1 << 19, 1,  32,   1) \
    X(saxpy,       10000019,   156251,  1,  64,   1) \
    X(smooth,      1 << 24,    40,      1,  256,  1) \
    X(offset_rows, 1 << 24,    4096,    16, 1,    256) \
    X(tail,        136 * 1024, 136,     1,  1024, 1) \
    X(few,         16 * 1024,  16,      1,  1024, 1) \
    X(narrow,      1 << 20,    1 << 17, 1,  8,    1) \
    X(count,       1 << 22,    24,      1,  256,  1) \
    X(sound,       1 << 20,    4096,    1,  256,  1) \
    X(reverse,     1 << 20,    4096,    1,  256,  1)
// clang-format on

typedef struct {
    const char *name;
    unsigned n;
    unsigned groups[2];
    unsigned local[2];
} Misfit;

#define AS_MISFIT(name, n, groups_x, groups_y, local_x, local_y) \
    {#name, n, {groups_x, groups_y}, {local_x, local_y}},

static const Misfit AS_WRITTEN[] = {MISFITS(AS_MISFIT)};

/* The kernel at this index, in the launch that the command line gives it, if it does. */
static inline Misfit misfit_at(size_t index, int argc, char **argv)
{
    Misfit misfit = AS_WRITTEN[index];
    for (int at = 1; at + 4 < argc; at += 5) {
        for (int d = 0; d < 2 && strcmp(argv[at], misfit.name) == 0; d++) {
            misfit.groups[d] = (unsigned)strtoul(argv[at + 1 + d], NULL, 10);
            misfit.local[d] = (unsigned)strtoul(argv[at + 3 + d], NULL, 10);
        }
    }
    return misfit;
}

/* Values from 0 to 1, to free(). */
static inline float *make_input(unsigned n)
{
    float *values = (float *)malloc(n * sizeof *values);
    if (!values)
        exit(EXIT_FAILURE);
    for (unsigned i = 0; i < n; i++)
        values[i] = (float)(i * 2654435761U >> 8) / (1 << 24);
    return values;
}

static inline unsigned checksum(const float *values, unsigned n)
{
    unsigned sum = 0;
    for (unsigned i = 0; i < n; i++) {
        unsigned bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        sum = sum * 31 + bits;
    }
    return sum;
}
