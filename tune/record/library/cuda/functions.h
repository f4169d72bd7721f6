/* The program's kernels, and the cubin that each comes from. CUPTI hands a cubin over only while it
 * is loaded, and without its handle, so each is copied then and matched to a module later. Each
 * function takes the lock itself. */
#pragma once

#include "tune/record/library/cuda/cubin.h"
#include "tune/record/library/cuda/loader.h"

/* A kernel in one context. It lasts until its module is unloaded. */
typedef struct {
    CUfunction handle;
    CUmodule module;
    CUdevice device;
    const char *name; /* mangled */
    uint64_t code;    /* a hash of its name and cubin */
    unsigned registers;
    unsigned shared_bytes; /* those that it declares */
    unsigned cluster[3];   /* that it declares; all 0 for none */

    Cubin cubin;          /* empty if it is not known */
    const char *no_cubin; /* why */
} Function;

/* CUPTI's news of a module. */
void module_note_loaded(const CuptiResource *resource);
void module_note_unloading(const CuptiResource *resource);

/* Around a call that loads a module, to learn its handle. */
void module_load_starts(void);
void module_load_ends(CUmodule handle);

/* For the CUfunction or CUkernel that a launch names. False if the driver does not know it. */
bool function_find(void *launched, CUcontext context, Function *function);

/* A launch in a graph is known only by its name. This is the code of the latest kernel that was
 * found under that name, or else a hash of the name. */
uint64_t function_code_by_name(const char *name);
