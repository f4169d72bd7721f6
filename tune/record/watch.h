/* Runs the user's program with the recording libraries inside it, and otherwise as if it ran
 * alone. */
#pragma once

#include <stdint.h>

#include "core/error.h"

/* Notes which signals this process was started to ignore. main() calls it before it changes any. */
void watch_note_signals(void);

/* The path of the library for this backend, as a temporary string; NULL if it is neither installed
 * beside this program nor in its build folder. */
const char *watch_find_library(const char *backend, Error *error);

typedef struct {
    /* The program, which is looked for on the PATH, and its arguments; then NULL. */
    const char *const *words;

    const char *opencl_library; /* either may be NULL */
    const char *cuda_library;
    const char *folder;   /* of the recording; an absolute path */
    uint64_t limit_bytes; /* 0 to keep no launch */
    const char *kernels;  /* as KERNELS_VARIABLE takes them */
} WatchParams;

/* Waits for the program's end, and passes on the signals that are sent to this process meanwhile.
 * *status is as from waitpid(). If the program cannot be started this fails, and *status is an exit
 * with the code that a shell would give. */
bool watch_program(const WatchParams *params, int *status, Error *error);

/* Returns the program's exit code; or, if a signal ended it, ends this process by the same. */
int watch_end_alike(int status);
