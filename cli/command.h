/* A command is one const descriptor: help, the manual and completion are made from it. */
#pragma once

#include <stddef.h>

#include "core/error.h"
#include "core/temp.h"

typedef enum {
    EXIT_DONE = 0,
    EXIT_FOUND_FAULT = 1, /* a probe failed, or --check found a difference */
    EXIT_BAD_INPUT = 2,   /* bad usage, bad input, or nothing to run on */
} ExitStatus;

typedef struct {
    const char *name;  /* without the dashes */
    char letter;       /* its short form, or 0 */
    const char *value; /* what help calls its value; NULL for a switch */
    const char *help;
    bool repeats;
    bool required;
    const char *const *choices; /* for completion: all its values, then NULL; may be NULL */
} Option;

typedef struct Arguments Arguments;

typedef struct {
    const char *name;
    const char *summary;
    const char *operands; /* as help shows them; NULL for none */
    size_t min_operands;
    size_t max_operands;       /* SIZE_MAX for any number */
    const Option *options;     /* ends in one with no name; may be NULL */
    const char *details;       /* a paragraph for help; may be NULL */
    bool may_replace_input;    /* no other command can write over a file that it reads */
    bool operands_end_options; /* its operands are another program's command line */
    ExitStatus (*run)(const Arguments *arguments);
} Command;

/* In the order that help shows them. Ends in NULL. */
extern const Command *const COMMANDS[];

/* Runs the command that the arguments were parsed for, and releases its temporary strings. */
ExitStatus command_run(const Arguments *arguments);

/* Print one clean line, after the program's name, on stderr. */
void tell_text(const char *text);
#define tell(...) tell_text(temp_format(__VA_ARGS__))
ExitStatus refuse(const Error *error); /* returns EXIT_BAD_INPUT */
