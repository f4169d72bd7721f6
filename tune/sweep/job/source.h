/* A user's kernel file. */
#pragma once

#include "tune/sweep/job/job_file.h"

typedef enum {
    LANGUAGE_OPENCL,
    LANGUAGE_CUDA, /* .cu, .cuh, or a header with __global__ in it */
    LANGUAGE_PTX,  /* .ptx, .fatbin, or a recording's cubin */
} Language;

/* As a result spells them. */
extern const char *const LANGUAGE_NAMES[];

enum {
    SOURCE_MAX_BYTES = 16 << 20,
    BINARY_MAX_BYTES = 256 << 20
};

typedef struct {
    const char *path; /* it must outlive the source */
    Language language;
    char *text; /* with no byte-order mark, and LF for CRLF */
    size_t bytes;

    /* `text` is a compiled program: a .bin file from clGetProgramInfo(), or a .fatbin whose PTX is
     * not compressed. Like PTX, it takes no macros. */
    bool is_binary;
} KernelSource;

bool source_read(Channel *from, const char *path, KernelSource *source, Error *error);

/* The first line that defines the macro outside any #if, and so overrides a build option; or 0. */
size_t source_line_defining(const KernelSource *source, const char *macro);

/* Whether a template in the text has a parameter of this name. */
bool source_has_template_parameter(const char *text, const char *name);

/* Opens the source's folder, so that a compiler can reach it as /proc/self/fd/N whatever its name.
 * Drivers split their options at spaces, and nvcc gives them to a shell. */
int source_open_folder(const KernelSource *source);

/* The text for a compiler, to free(). Its log will name the user's file, and a header in quotes is
 * taken from that open folder if it is there, before any in the working folder. */
char *source_text_to_compile(const KernelSource *source, int folder);

/* The name of the backend that runs it. */
const char *source_backend(const KernelSource *source);
