/* A command line, checked against its command. Options match by their whole name only: with
 * getopt's abbreviations, each new option could break a script. */
#pragma once

#include "cli/command.h"
#include "core/shape.h"

typedef struct {
    const char **words;
    size_t count;
} Words;

struct Arguments {
    const Command *command;
    const char *const *all; /* from the command's name on; ends in NULL */
    Words operands;
    Words *values; /* for each of the command's options */
    bool wants_help;
};

/* The arguments are temporary (see temp.h), and point into `all`. */
bool arguments_parse(const Command *command, const char *const *all, Arguments *arguments,
                     Error *error);

/* Each takes the name of one of the command's options. */
Words option_values(const Arguments *arguments, const char *name);
bool option_given(const Arguments *arguments, const char *name);
const char *option_text(const Arguments *arguments, const char *name, const char *otherwise);

/* These leave the value alone if the option was not given. An error names the option. */
bool option_whole(const Arguments *arguments, const char *name, uint64_t low, uint64_t high,
                  uint64_t *value, Error *error);
bool option_number(const Arguments *arguments, const char *name, double low, double high,
                   double *value, Error *error);
bool option_shape(const Arguments *arguments, const char *name, Shape *shape, Error *error);
bool option_offset(const Arguments *arguments, const char *name, Shape *offset, Error *error);

/* For a size that was read otherwise: tells the user if its commas could be thousands separators.
 * `separated` is what they do separate: "dimensions". */
void option_note_commas(const char *name, const char *text, const char *separated);

/* Appends every value of an option that repeats, to a temporary list. */
bool option_shapes(const Arguments *arguments, const char *name, size_t max_count, ShapeList *list,
                   Error *error);

/* `choices` ends in NULL. */
bool option_choice(const Arguments *arguments, const char *name, const char *const *choices,
                   size_t *index, Error *error);
