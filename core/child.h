/* Another program, run to its end with no shell. */
#pragma once

#include <stddef.h>

#include "core/error.h"

typedef struct {
    const char *const
        *words;           /* the program, looked for on the PATH, and its arguments; ends in NULL */
    const char *input;    /* its standard input; may be NULL */
    unsigned cpu_seconds; /* it is stopped after this much; 0 for no limit */
} ChildParams;

typedef struct {
    int status;         /* as from waitpid() */
    char *output;       /* its standard output, with a NUL after it; free() it */
    size_t length;      /* of the output */
    char *messages;     /* its standard error; free() it */
    bool not_installed; /* after a failure: the PATH has no such program */
} ChildOutcome;

/* Fails only if the program cannot be started; the error is then an unsupported one. */
bool child_run(const ChildParams *params, ChildOutcome *outcome, Error *error);
