#include "tune/sweep/check/output.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/parallel.h"
#include "tune/sweep/check/inputs.h"

static int compare_items(const void *left, const void *right, void *context)
{
    const Argument *argument = ((const Output *)context)->argument;
    for (size_t i = 0; i < argument->field_count; i++) {
        const Field *field = &argument->fields[i];
        long double a = element_load(field->element, (const char *)left + field->offset);
        long double b = element_load(field->element, (const char *)right + field->offset);
        if (a != b && !(isnan(a) && isnan(b)))
            return a < b || isnan(b) ? -1 : 1;
    }
    return 0;
}

/* A float's total is a double. Integers wrap round as their type does, which is the same in any
 * order.
 */
static uint64_t total_of(const Field *field, CompareBy by, const char *values, size_t bytes,
                         size_t stride)
{
    const Element *element = field->element;
    uint64_t whole = 0;
    long double real = 0;
    for (size_t at = field->offset; at < bytes; at += stride) {
        long double value = element_load(element, values + at);
        if (by == COMPARE_SUM) {
            real += value;
            whole += element_bits(element, values + at);
        } else if (at == field->offset || isnan(value) ||
                   (by == COMPARE_MAX ? value > real : value < real)) {
            real = value;
            whole = element_bits(element, values + at);
        }
    }

    if (element->kind != NUMBER_FLOAT)
        return element_bits(element, &whole);
    memcpy(&whole, &(double){(double)real}, sizeof whole);
    return whole;
}

Output output_take(const Argument *argument, CompareBy by, char *values, size_t bytes)
{
    size_t items = bytes / argument->item_bytes;
    Output output = {argument, by, values, items * argument->field_count};
    if (by == COMPARE_SORTED)
        qsort_r(values, items, argument->item_bytes, compare_items, &output);
    if (!compare_reduces(by))
        return output;

    uint64_t *totals = alloc_array(argument->field_count, sizeof *totals);
    for (size_t i = 0; i < argument->field_count; i++)
        totals[i] = total_of(&argument->fields[i], by, values, bytes, argument->item_bytes);
    free(values);
    return (Output){argument, by, (char *)totals, argument->field_count};
}

void output_free(Output *output)
{
    free(output->values);
    *output = (Output){0};
}

static const Field *field_of(const Argument *argument, size_t index, size_t *offset)
{
    /* Most buffers have one field, and a division would take most of the time. */
    size_t item = argument->field_count == 1 ? index : index / argument->field_count;
    const Field *field = &argument->fields[index - item * argument->field_count];
    *offset = item * argument->item_bytes + field->offset;
    return field;
}

OutputNumber output_number(const Output *output, size_t index)
{
    size_t offset = 0;
    const Element *element = field_of(output->argument, index, &offset)->element;
    const char *at =
        output->values + (compare_reduces(output->by) ? index * sizeof(uint64_t) : offset);

    OutputNumber number = {element, element_bits(element, at), 0};
    if (element->kind != NUMBER_FLOAT) {
        number.value = (double)element_load(element, at);
    } else if (compare_reduces(output->by)) {
        memcpy(&number.value, at, sizeof number.value);
        memcpy(&number.bits, at, sizeof number.bits);
    } else {
        number.value = element_load_float(element, at);
    }
    return number;
}

size_t output_next_difference(const Output *one, const Output *other, size_t index)
{
    const size_t block_items = 256;

    size_t numbers = block_items * one->argument->field_count;
    size_t bytes = block_items * one->argument->item_bytes;
    while (index % numbers == 0 && index + numbers <= one->count &&
           memcmp(one->values + index / numbers * bytes, other->values + index / numbers * bytes,
                  bytes) == 0)
        index += numbers;
    return index;
}

double output_input_at(const Output *output, const char *input, size_t index)
{
    size_t offset = 0;
    const Element *element = field_of(output->argument, index, &offset)->element;
    return output->by != COMPARE_IN_PLACE  ? (double)NAN
           : element->kind == NUMBER_FLOAT ? element_load_float(element, input + offset)
                                           : (double)element_load(element, input + offset);
}

/* For a finite value other than zero. */
static double lowest_bit(double value)
{
    int exponent = 0;
    uint64_t digits = (uint64_t)ldexp(frexp(fabs(value), &exponent), DBL_MANT_DIG);
    return ldexp(1, exponent - DBL_MANT_DIG + __builtin_ctzll(digits));
}

/* Infinity, or the NaN that arithmetic gives: a quiet one with all or none of its other bits set. A
 * negative integer is another NaN. */
static bool is_overflow_or_invalid(const Output *output, OutputNumber number)
{
    const Element *element = number.element;
    if (!isnan(number.value) || compare_reduces(output->by))
        return !isfinite(number.value);

    uint64_t quiet = UINT64_C(1) << (element->fraction_bits - 1);
    return number.bits % (2 * quiet) == quiet || number.bits + 1 == UINT64_C(1)
                                                                        << (element->bytes * 8 - 1);
}

typedef struct {
    const Output *output;
    const char *input;
    OutputSurvey parts[MAX_LOOP_PARTS];
} Surveys;

static const Element *coarser(const Element *one, const Element *other)
{
    return !one || (other && other->tolerance > one->tolerance) ? other : one;
}

static void survey_part(void *context, LoopPart part)
{
    Surveys *surveys = context;
    const Output *output = surveys->output;
    OutputSurvey survey = {.is_constant = true, .unit = HUGE_VAL};
    uint64_t first_bits = output_number(output, 0).bits;
    for (size_t i = part.from; i < part.to; i++) {
        OutputNumber number = output_number(output, i);
        const Element *element = number.element;
        double value = number.value;
        survey.is_constant = survey.is_constant && number.bits == first_bits;
        if (value == output_input_at(output, surveys->input, i))
            continue;

        survey.changed++;
        if (element->kind != NUMBER_FLOAT)
            continue;
        survey.not_finite += is_overflow_or_invalid(output, number);
        if (!isfinite(value) || float_looks_like_integer(element, value))
            continue;

        survey.coarsest = coarser(survey.coarsest, element);
        if (fabs(value) > survey.largest)
            survey.largest = fabs(value);

        double units = fabs(value) / survey.unit;
        if (value != 0 && (units < 1 || (units < 0x1p53 && units != (double)(int64_t)units)))
            survey.unit = fmin(survey.unit, lowest_bit(value));
    }
    surveys->parts[part.index] = survey;
}

OutputSurvey output_survey(const Output *output, const char *input)
{
    OutputSurvey all = {.is_constant = true, .unit = HUGE_VAL};
    Surveys surveys = {output, .input = input};
    for (size_t i = 0; i < MAX_LOOP_PARTS; i++)
        surveys.parts[i] = all;
    parallel_loop(output->count, survey_part, &surveys);

    for (const OutputSurvey *part = surveys.parts; part < surveys.parts + MAX_LOOP_PARTS; part++)
        all = (OutputSurvey){
            all.changed + part->changed,          all.not_finite + part->not_finite,
            all.is_constant && part->is_constant, fmax(all.largest, part->largest),
            fmin(all.unit, part->unit),           coarser(all.coarsest, part->coarsest)};
    return all;
}

double output_least_change(const Output *before, const Output *after)
{
    double least = HUGE_VAL;
    for (size_t i = 0; i < before->count; i++) {
        OutputNumber number = output_number(before, i);
        double change = fabs(output_number(after, i).value / number.value - 1);
        if (number.element->kind == NUMBER_FLOAT && change > 0 && change < least)
            least = change;
    }
    return least < 1 ? least : 0;
}
