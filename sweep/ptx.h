/* Reads declarations from PTX. CUDA's driver checks neither the number nor the sizes of a launch's
 * arguments, and knows a C++ kernel or variable only by its mangled name. */
#pragma once

#include "backends/backend.h"

/* The entry that `name` stands for, to free(). The name is mangled or as in the source, where its
 * namespaces and template arguments may be left out if only one kernel is then meant. */
char *ptx_find_kernel(const char *ptx, const char *name, KernelSignature *signature, Error *error);

/* The same for a __constant__ or __device__ variable. */
char *ptx_find_variable(const char *ptx, const char *name, Error *error);

/* The symbol that the variable `pointer` is initialised to, to free(); NULL if there is none. */
char *ptx_pointer_target(const char *ptx, const char *pointer);
