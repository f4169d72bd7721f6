/* What a launch left in the buffers, kept on the device to compare other launches with. */
#pragma once

#include "sweep/buffers.h"

typedef struct {
    Buffer *of[MAX_ARGS];    /* NULL where the launch left the input as it was */
    float typical[MAX_ARGS]; /* the size of a typical value, in a buffer of floats */
    float tolerance[MAX_ARGS];
    ArgumentSet changed;
    uint64_t changed_words;
    bool has_numbers; /* it changed something, and not only to NaN */
} Output;

/* It needs output_release() even after a failure. */
bool output_keep(const Buffers *buffers, Output *output, Error *error);
void output_release(Output *output);

typedef struct {
    bool found;
    size_t argument; /* the first that differs */
    uint64_t word;   /* and the place within it */
} Difference;

/* Of the buffers as they are now. Integers must be equal, and floats within their tolerance. */
bool output_compare(const Buffers *buffers, const Output *expected, Difference *difference,
                    Error *error);

/* The element that differs, and its two values. */
typedef struct {
    double element;
    double found;
    double expected;
} Example;

bool output_example(const Buffers *buffers, const Output *expected, Difference difference,
                    Example *example, Error *error);

/* Gives one buffer other values wherever the launch changed it. If the next launch leaves the same
 * output, it does not read them. */
bool output_vary_input(const Buffers *buffers, const Output *output, size_t argument, Error *error);
