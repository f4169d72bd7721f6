/* What a launch left in one buffer, on the host and in the form in which it is compared. */
#pragma once

#include "tune/sweep/job/argument.h"

/* Starts as {0}, and needs output_free(). */
typedef struct {
    const Argument *argument;
    CompareBy by;
    char *values; /* the items as they lie or sorted; if they are reduced, a 64-bit total of each
                     field */
    size_t count; /* of numbers */
} Output;

/* Takes over `values`, which is the whole buffer. */
Output output_take(const Argument *argument, CompareBy by, char *values, size_t bytes);
void output_free(Output *output);

/* One number of an output, or of the input that it was made from. */
typedef struct {
    const Element *element; /* the buffer's type here, which also tells how a total rounds */
    uint64_t bits;
    double value;
} OutputNumber;

OutputNumber output_number(const Output *output, size_t index);

/* The first index from this one on at which two outputs of a buffer may differ. */
size_t output_next_difference(const Output *one, const Output *other, size_t index);

/* The number at that index of the launch's input. NaN unless the output is compared in place. */
double output_input_at(const Output *output, const char *input, size_t index);

/* Of the numbers that the launch changed. */
typedef struct {
    size_t changed;
    size_t not_finite;
    bool is_constant; /* the whole buffer holds one value */

    /* Of the finite floats among them: the largest size, the largest power of two that divides them
     * all, and the type that rounds most. That is NULL if there are none. */
    double largest;
    double unit;
    const Element *coarsest;
} OutputSurvey;

OutputSurvey output_survey(const Output *output, const char *input);

/* The smallest share by which any float differs between two outputs; 0 if none does by less than
 * itself. */
double output_least_change(const Output *before, const Output *after);
