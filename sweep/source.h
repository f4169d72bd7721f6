/* A user's kernel file. */
#pragma once

#include <stddef.h>

#include "core/error.h"

typedef enum {
    LANGUAGE_OPENCL,
    LANGUAGE_CUDA, /* .cu, .cuh, or a header with __global__ in it */
    LANGUAGE_PTX,  /* .ptx */
} Language;

enum {
    SOURCE_MAX_BYTES = 16 << 20
};

typedef struct {
    const char *path; /* it must outlive the source */
    Language language;
    char *text; /* with no byte-order mark, and LF for CRLF; free() it */
} KernelSource;

bool source_read(const char *path, KernelSource *source, Error *error);

/* The first line that defines the macro outside any #if, and so overrides a build option; or 0. */
size_t source_line_defining(const KernelSource *source, const char *macro);

/* The name of the backend that runs it. */
const char *source_backend(const KernelSource *source);
