/* Builds a program with the vendor's ways to a unit id, a cycle counter and a clock, which its
 * kernels then read as backends/prelude.cl describes. Each is tried in a build of its own, so that
 * a refusal costs only that feature. */
#pragma once

#include "harness/timing/lab.h"

typedef enum {
    BUILTIN_UNIT_ID = 1,
    BUILTIN_CYCLES = 2,
    BUILTIN_CLOCK = 4,

    /* Ids whose meaning changes with the chip's generation. builtins_build() never takes one. */
    BUILTIN_UNIT_ID_CANDIDATE = 8
} BuiltinKind;

typedef struct {
    BuiltinKind kind;
    uint32_t vendor;
    const char *name; /* the vendor's, for a result's parameters */
    const char *opencl_options;
    double tick_us; /* of a clock; 0 where its rate is not specified */
} Builtin;

/* Each is NULL if it was not wanted, or the device lacks it. */
typedef struct {
    const Builtin *unit_id;
    const Builtin *cycles;
    const Builtin *clock;
} Builtins;

/* `wanted` is kinds ORed together, and `opencl_options` may be NULL. It fails only if the program
 * does not build even with none of them. */
Program *builtins_build(const Lab *lab, const ProgramSource *source, const char *opencl_options,
                        unsigned wanted, Builtins *found, Error *error);

/* The same for a program that uses only NVIDIA's. `has_ptx` tells whether it got them. */
Program *builtins_build_ptx(const Lab *lab, const ProgramSource *source, bool *has_ptx,
                            Error *error);

/* The same, but a CPU gets the program's own kernels for CPUs, which the macro ON_CPU selects. */
Program *builtins_build_ptx_or_cpu(const Lab *lab, const ProgramSource *source, bool *has_ptx,
                                   Error *error);

enum {
    MAX_UNIT_ID_CANDIDATES = 3
};

/* Lists those that the compiler may have, and returns their number. The caller must test them. */
size_t builtins_unit_id_candidates(const Lab *lab, const Builtin *found[MAX_UNIT_ID_CANDIDATES]);
