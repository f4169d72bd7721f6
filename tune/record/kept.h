/* One launch that a recording holds whole. It is temporary (see temp.h), and its files are
 * opened only when they are needed. */
#pragma once

#include "core/shape.h"

typedef struct {
    uint64_t bytes;
    const char *before; /* the path of its contents before the launch */
    const char *after;  /* and after it; NULL if the launch left it as it was */

    /* In the backend's constants: the type, which is 0 for a buffer, the channel order and the
     * channel type. Then the three sides. */
    uint64_t image[6];

    /* In CUDA: where it lay, and its name if it is a variable of the program. It is linked if it
     * holds pointers, or if a pointer that is no argument by itself leads to it. */
    uint64_t address;
    const char *variable;
    bool is_linked;
} KeptMemory;

typedef enum {
    KEPT_MEMORY, /* `bytes` of a memory, from `offset` on */
    KEPT_VALUE,
    KEPT_SAMPLER,
    KEPT_LOCAL /* `bytes` of local memory; OpenCL sets a null pointer in the same way */
} KeptKind;

typedef struct {
    KeptKind kind;
    uint64_t bytes;
    size_t memory;
    uint64_t offset;
    const char *value;   /* its bytes, in hexadecimal */
    uint64_t sampler[3]; /* normalized, addressing and filter, in the backend's constants */
} KeptArgument;

typedef struct {
    const char *source; /* the paths of the program's code; one of the two may be NULL */
    const char *binary; /* where there is one, the source alone does not build the program */
    const char *options;
    Shape offset;
    bool is_cooperative;
    bool names_stream;
    bool counts_threads; /* it has barriers for a stated number of work-items */

    KeptMemory *memories;
    size_t memory_count;
    KeptArgument *arguments;
    size_t argument_count;
} KeptLaunch;

/* Reads a `kept` line of the log in this process's folder, for a launch of so many dimensions. */
KeptLaunch *kept_read(const cJSON *line, const char *folder, size_t shape, uint32_t dims,
                      Error *error);

/* Whether each of its files is a plain file of the size that the log gives. */
bool kept_check_files(const KeptLaunch *kept, Error *error);

/* For the log's other lines too: a member that must be a whole number up to `most`, and one that
 * must be an array of one to three such numbers from `least` on. */
bool line_whole(const cJSON *line, const char *key, uint64_t most, uint64_t *value, Error *error);
bool line_sides(const cJSON *line, const char *key, uint64_t least, Shape *sides, Error *error);

/* The largest size or time that a log may hold. */
#define MAX_LOGGED_NUMBER (UINT64_C(1) << 52)
