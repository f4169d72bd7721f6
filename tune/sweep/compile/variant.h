/* The user's kernel as built with one set of macros: loaded on the device, and checked against its
 * arguments. */
#pragma once

#include "harness/timing/lab.h"
#include "tune/sweep/compile/build.h"
#include "tune/sweep/job/progress.h"

/* What every launch of a kernel must have. */
typedef struct {
    Shape local;              /* with no dimensions if it takes any */
    Shape cluster;            /* with no dimensions if it has no clusters */
    bool is_cluster_declared; /* in the source, so that a launch need not state it */
    bool cooperative;
    size_t null_pointers; /* after the user's arguments */
} LaunchNeeds;

typedef struct {
    char *macros;
    bool wanted;
    bool tried;

    /* NULL if it is unusable, for this reason and with this compiler's log, which may be NULL. */
    Kernel *kernel;
    Error failure;
    char *log;

    Program *program;
    char *ptx;       /* NULL in OpenCL */
    char *full_name; /* of the kernel, with its namespaces and template arguments; NULL in OpenCL */
    Kernel *reference;
    bool reference_takes_local;
    LaunchNeeds needs[KERNEL_ROLES];
} Variant;

typedef struct {
    const SweepJob *job;
    Lab *lab;
    Progress *progress;
    Variant **all; /* in the order in which they were first named */
    size_t count;
    KernelSignature signature; /* of the first that fits its arguments */
    bool has_signature;
} Variants;

/* The index of the variant with these macros, which is added if it is new. */
size_t variants_find(Variants *variants, const char *macros);

/* Has the wanted ones built, and loads them. Fails only if memory runs out. */
bool variants_load(Variants *variants, Error *error);

/* Sets its kernel's registers, where NVIDIA's OpenCL has left them out. */
void variant_find_registers(const Variants *variants, const Variant *variant);

void variants_free(Variants *variants);
