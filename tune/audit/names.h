/* Kernels' names for people. Every text returned is clean, and a temporary string. */
#pragma once

#include <stddef.h>

enum {
    SHORT_NAME_BYTES = 64 /* before what is added to tell a name from another */
};

/* The name in full, demangled if the trace did not do that. */
const char *name_in_full(const char *traced);

/* Shortens the first `count` of `total` different names in full, so that they are still different.
 * All of them are compared to find what is particular to each, which takes count * total steps. */
const char **names_shorten(const char *const *names, size_t count, size_t total);

typedef enum {
    ORIGIN_USER,
    ORIGIN_LIBRARY, /* a well-known one, which chooses the launch for its user */

    /* NCCL or its like, whose kernels take few work-groups on purpose and wait for other devices.
     */
    ORIGIN_COMMUNICATION
} KernelOrigin;

/* The name may be mangled. */
KernelOrigin name_origin(const char *traced);
