/* Reads declarations from PTX. CUDA's driver checks neither the number nor the sizes of a launch's
 * arguments, and knows a C++ kernel or variable only by its mangled name. Every text here is
 * temporary. */
#pragma once

#include "tune/sweep/compile/signature.h"

/* The entry that `name` stands for. The name is mangled or as in the source, where its
 * namespaces and template arguments may be left out if only one kernel is then meant. */
const char *ptx_find_kernel(const char *ptx, const char *name, KernelTraits *traits, Error *error);

/* The architecture that it is for, as "sm_90". */
const char *ptx_target(const char *ptx);

/* The same as the first for a __constant__ or __device__ variable. */
const char *ptx_find_variable(const char *ptx, const char *name, Error *error);

/* The symbol that the variable `pointer` is initialised to; NULL if there is none. */
const char *ptx_pointer_target(const char *ptx, const char *pointer);
