#include "tune/sweep/check/expected.h"

#include <math.h>
#include <stdlib.h>

#include "core/alloc.h"
#include "core/temp.h"

static bool read_output(const Buffers *buffers, size_t index, Output *output, Error *error)
{
    const GuardedBuffer *buffer = &buffers->all[index];
    char *values = buffer_contents(buffers, buffer, error);
    if (values)
        *output = output_take(buffer->argument, buffer->compare_by, values, buffer->data->bytes);
    return values != NULL;
}

/* A fault on an input of our own making is not held against the launch. */
static bool run_source(Trials *trials, Candidate *source, Input input, bool *ran, Error *error)
{
    Candidate copy = *source;
    copy.is_copy = true;

    Candidate *launched = input_is_given(input) ? source : &copy;
    bool ok = buffers_load(trials->buffers, input, error) && trial_run(trials, launched, error);
    *ran = ok && launched->verdict == VERDICT_PASSED;
    return ok;
}

static bool keep_buffer(Expected *expected, const Buffers *buffers, size_t index, Error *error)
{
    const Lab *lab = buffers->kernels->lab;
    const GuardedBuffer *buffer = &buffers->all[index];
    Standard *standard = &expected->standards[index];

    expected->copies[index] = buffer_create(lab->device, buffer->input->bytes, error);
    if (!expected->copies[index] ||
        !buffer_copy(lab->queue, buffer->data, expected->copies[index], buffer->data->bytes,
                     error) ||
        !read_output(buffers, index, &standard->output, error))
        return error_wrap(error, "keeping the output to check other launches against");

    expected->inputs[index] = buffer_input_copy(buffers, buffer);
    standard->survey = output_survey(&standard->output, expected->inputs[index]);
    return true;
}

bool expected_make(Expected *expected, Trials *trials, Candidate *source, Input input, Error *error)
{
    const Buffers *buffers = trials->buffers;
    bool ran = false;
    *expected = (Expected){source, .input = input};
    if (!run_source(trials, source, input, &ran, error))
        return false;
    if (!ran)
        return true;

    expected->as_run = *source;
    expected->count = buffers->count;
    expected->copies = alloc_array(buffers->count, sizeof(Buffer *));
    expected->standards = alloc_array(buffers->count, sizeof *expected->standards);
    expected->inputs = alloc_array(buffers->count, sizeof *expected->inputs);

    const uint32_t *changed = buffers_count_different(buffers, NULL, error);
    for (size_t i = 0; changed && i < buffers->count; i++) {
        expected->changed_words += changed[i];
        buffers->all[i].is_written |= changed[i] > 0;
        if (changed[i] && buffers->all[i].compare_by != COMPARE_IGNORE &&
            !keep_buffer(expected, buffers, i, error))
            return false;
    }
    return changed != NULL;
}

void expected_release(Expected *expected)
{
    for (size_t i = 0; i < expected->count; i++) {
        if (expected->copies[i])
            resource_release(&expected->copies[i]->base);
        output_free(&expected->standards[i].output);
        free(expected->standards[i].allowances);
        free(expected->inputs[i]);
    }
    free(expected->copies);
    free(expected->standards);
    free(expected->inputs);
    *expected = (Expected){0};
}

Checked expected_is_evidence(const Expected *expected, const Buffers *buffers, size_t *argument)
{
    /* Fewer values may be equal by chance. */
    const size_t many = 16;

    size_t written = 0;
    size_t constant = 0;
    bool has_input = false;
    for (size_t i = 0; i < expected->count; i++) {
        const Standard *standard = &expected->standards[i];
        has_input = has_input || !buffers->all[i].is_written;
        if (!expected->copies[i])
            continue;

        written++;
        *argument = buffers->all[i].index;
        if (4 * standard->survey.not_finite > 3 * standard->survey.changed)
            return UNCHECKED_NOT_FINITE;
        constant +=
            standard->survey.is_constant &&
            (standard->output.count >= many || output_number(&standard->output, 0).value == 0);
    }

    /* A kernel that only fills buffers has no input whose traces could be missing. */
    return written == 0                       ? UNCHECKED_NO_OUTPUT
           : constant == written && has_input ? UNCHECKED_CONSTANT
                                              : CHECKED_BY_AGREEMENT;
}

Output *expected_read_different(Expected *expected, const Buffers *buffers, Error *error)
{
    Output *found = temp_array(buffers->count, sizeof *found);
    const uint32_t *different = buffers_count_different(buffers, expected->copies, error);
    for (size_t i = 0; different && i < buffers->count; i++) {
        GuardedBuffer *buffer = &buffers->all[i];
        if (!different[i] || buffer->compare_by == COMPARE_IGNORE)
            continue;

        /* The source left this buffer alone, so its input is the standard. */
        if (!expected->inputs[i]) {
            expected->inputs[i] = buffer_input_copy(buffers, buffer);
            expected->standards[i].output =
                output_take(buffer->argument, buffer->compare_by,
                            buffer_input_copy(buffers, buffer), buffer->data->bytes);
        }

        if (!read_output(buffers, i, &found[i], error)) {
            while (i > 0)
                output_free(&found[--i]);
            return NULL;
        }
    }
    return different ? found : NULL;
}

/* The coarsest float type of the input must feel the noise, so it is that type's tolerance. */
static Input with_noise(const Buffers *buffers, Input input, size_t seed)
{
    for (size_t i = 0; i < buffers->count; i++) {
        const Element *coarsest = argument_coarsest_float(buffers->all[i].argument);
        input.noise = fmax(input.noise, coarsest ? coarsest->tolerance : 0);
    }
    input.noise_seed = seed;
    return input;
}

static bool add_noisy_run(Expected *expected, Trials *trials, size_t buffer, Tolerance tolerance,
                          Error *error)
{
    const Buffers *buffers = trials->buffers;
    Input noisy = with_noise(buffers, expected->input, expected->standards[buffer].noisy_runs);
    bool ran = false;
    if (!trials->given_input_only && noisy.noise > 0 &&
        !run_source(trials, &expected->as_run, noisy, &ran, error))
        return false;
    if (!ran)
        expected->standards[buffer].noisy_runs = MAX_NOISY_RUNS;

    Output moved = {0};
    if (!ran || !read_output(buffers, buffer, &moved, error))
        return !ran;

    char *moved_input = buffer_input_copy(buffers, &buffers->all[buffer]);
    standard_add_noisy_run(&expected->standards[buffer], expected->inputs[buffer], &moved,
                           moved_input, noisy.noise, tolerance);
    free(moved_input);
    output_free(&moved);
    return true;
}

bool expected_difference(Expected *expected, Trials *trials, size_t buffer, const Output *found,
                         Tolerance tolerance, Difference *difference, Error *error)
{
    Buffers *buffers = trials->buffers;
    for (;;) {
        *difference = difference_with_rounding(&expected->standards[buffer],
                                               expected->inputs[buffer], found, tolerance);
        if (!difference->needs_noise)
            return buffers->input.noise == 0 || buffers_load(buffers, expected->input, error);
        if (!add_noisy_run(expected, trials, buffer, tolerance, error))
            return false;
    }
}

static bool has_jump(const Standard *standard, const Output *moved, double noise)
{
    /* A smooth kernel does not magnify its input's noise so much. */
    const double steepest = 100;

    for (size_t i = 0; i < moved->count; i++) {
        OutputNumber before = output_number(&standard->output, i);
        double step = fabs(output_number(moved, i).value - before.value);
        bool is_float = before.element->kind == NUMBER_FLOAT &&
                        !float_looks_like_integer(before.element, before.value);
        if (step > (is_float ? steepest * noise * standard->survey.largest : 0))
            return true;
    }
    return false;
}

bool expected_find_jumps(Trials *trials, Candidate *source, Input input, bool *jumps, Error *error)
{
    Buffers *buffers = trials->buffers;
    Input loaded = buffers->input;
    Expected still;
    bool ok = expected_make(&still, trials, source, input, error);

    for (size_t run = 0; ok && still.count && run < MAX_NOISY_RUNS; run++) {
        Input noisy = with_noise(buffers, input, run);
        bool ran = false;
        ok = run_source(trials, source, noisy, &ran, error);
        for (size_t i = 0; ok && ran && i < still.count; i++) {
            Output moved = {0};
            ok = jumps[i] || !still.copies[i] || read_output(buffers, i, &moved, error);
            jumps[i] = jumps[i] || has_jump(&still.standards[i], &moved, noisy.noise);
            output_free(&moved);
        }
    }
    expected_release(&still);
    return ok && buffers_load(buffers, loaded, error);
}
