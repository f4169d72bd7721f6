/* What a kernel declares, and whether the user's arguments fit that. */
#pragma once

#include "tune/sweep/job/argument.h"

/* All but the signature comes from PTX, and is zero in OpenCL. */
typedef struct {
    KernelSignature signature;
    Shape cluster; /* from __cluster_dims__; with no dimensions if it has none */
    bool is_cooperative;
    bool uses_dynamic_local;
    size_t unread_pointers; /* the last parameters, if they have 64 bits and are never read */
} KernelTraits;

/* Checks the count, kinds, types and sizes, as far as the kernel tells them. Local memory is no
 * parameter in CUDA, nor need it be one of a reference kernel. *hidden is how many null pointers
 * must follow the arguments: Triton adds parameters for scratch memory that most kernels never
 * read. */
bool signature_check(const KernelTraits *traits, const ArgumentList *list, bool local_is_parameter,
                     size_t *hidden, Error *error);

/* For passing a signature to another process. */
cJSON *signature_to_json(const KernelSignature *signature);
KernelSignature signature_from_json(const cJSON *json);
