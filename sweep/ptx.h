/* Reads a kernel's declaration from PTX. CUDA's driver checks neither the number nor the sizes of
 * a launch's arguments, and knows a C++ kernel only by its mangled name. */
#pragma once

#include "backends/backend.h"

/* The entry that `name` stands for, to free(): itself, or the one mangled name that holds it. */
char *ptx_find_kernel(const char *ptx, const char *name, KernelSignature *signature, Error *error);
