/* What OpenCL cannot be asked later: a kernel's arguments, and which handles are memory objects. */
#pragma once

#include "tune/record/library/opencl/loader.h"

typedef enum {
    SET_NEVER,
    SET_VALUE, /* which may be the handle of a memory object */
    SET_WITHOUT_VALUE,
    SET_SHARED_POINTER
} SetAs;

typedef struct {
    SetAs set_as;
    size_t bytes;
    unsigned char *value;
} SetArgument;

typedef struct {
    cl_kernel handle;
    cl_program program;
    char *name;
    uint64_t hash; /* of its name and code */
    size_t references;

    /* These need the lock. */
    SetArgument *arguments;
    size_t argument_count;
    bool follows_shared_pointers;
} WatchedKernel;

/* NULL if its creation was not seen. It is valid for as long as the program holds the kernel. */
const WatchedKernel *kernel_find(cl_kernel handle);

/* The live memory object that the argument names, or NULL. Needs the lock. */
cl_mem argument_memory(const SetArgument *argument);

/* Its normalized coordinates, addressing mode and filter mode, if the argument names a sampler, and
 * else NULL. Needs the lock. */
const cl_uint *argument_sampler(const SetArgument *argument);

enum {
    SAMPLER_SETTINGS = 3
};

/* Each is to free(), and NULL if the driver does not tell. A program that was not made from source
 * has an empty one. */
char *program_source(cl_program program);
char *program_options(cl_program program, cl_device_id device);
unsigned char *program_binary(cl_program program, cl_device_id device, size_t *bytes);
