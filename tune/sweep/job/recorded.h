/* The arguments of a recorded launch. In a job's "arg" each is an object in place of a text:
 *
 *     {"value": HEX}
 *     {"local_bytes": N}
 *     {"sampler": [NORMALIZED, ADDRESSING, FILTER]}
 *     {"owner": I, "offset": N, "bytes": N}    a part of the memory of argument I
 *
 * The first argument that uses a memory owns it. It also has the files "before" and, if the launch
 * changed the memory, "after"; and for an image, "image": [TYPE, ORDER, CHANNEL, X, Y, Z].
 *
 * In CUDA an owner has the "address" that it lay at, and may be "linked" or a "variable". Memory
 * that no argument points into by itself follows the arguments, as owners that are "hidden". */
#pragma once

#include "tune/sweep/job/argument.h"

bool argument_list_add_recorded(ArgumentList *list, const cJSON *json, Error *error);

/* A recording holds bytes. This is a temporary copy of an owner with the type that the kernel gives
 * its memory, so that floats may differ by rounding. Where that is not known, it is 32-bit words or
 * bytes. */
const Argument *recorded_with_type(const ArgumentList *list, size_t owner,
                                   const KernelSignature *signature);

/* A parameter for each argument, with what a C++ kernel's mangled name tells of its type. */
KernelSignature recorded_cuda_signature(const ArgumentList *list, const char *symbol);

/* "argument 2" or "the variable taps", as a temporary string. */
const char *recorded_memory_name(const Argument *owner);

/* Whether the kernel takes such arguments, as far as its signature tells. */
bool recorded_check_signature(const ArgumentList *list, const KernelSignature *signature,
                              Error *error);

bool recorded_has_image(const ArgumentList *list);
