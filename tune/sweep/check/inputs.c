#include "tune/sweep/check/inputs.h"

#include <math.h>
#include <string.h>

bool input_is_given(Input input)
{
    return input.floats == FLOATS_AS_GIVEN && input.kept_share >= 1 && input.noise == 0;
}

bool float_looks_like_integer(const Element *element, double value)
{
    /* As a float, every 32-bit integer within 200 million of zero lies outside this range or is
     * NaN. The 16-bit types have no range to spare. */
    double limit = element->bytes == sizeof(double) ? 0x1p800 : 0x1p100;
    return element->bytes >= sizeof(float) && value != 0 &&
           !(fabs(value) * limit >= 1 && fabs(value) <= limit);
}

/* Zeros, infinities and NaN may be marks that the kernel looks for. */
static bool is_replaceable(const Element *element, double value)
{
    return value != 0 && isfinite(value) && !float_looks_like_integer(element, value);
}

/* Of the replaceable values. */
typedef struct {
    double largest; /* by size */
    double lowest;
} Extremes;

static Extremes extremes_of(const Field *field, const char *values, size_t count, size_t stride)
{
    Extremes extremes = {0, HUGE_VAL};
    for (size_t i = 0; i < count; i++) {
        double value = element_load_float(field->element, values + i * stride + field->offset);
        if (fabs(value) > extremes.largest && is_replaceable(field->element, value))
            extremes.largest = fabs(value);
        if (value < extremes.lowest && is_replaceable(field->element, value))
            extremes.lowest = value;
    }
    return extremes;
}

static double filler_of(InputFill fill, const Element *element, double largest)
{
    /* The square of a tiny float is still a normal one, and a tiny half is not yet zero. */
    double tiny = element->bytes > 2 ? 0x1p-40 : 0x1p-20;
    return fill == FILL_ZERO || largest == 0
               ? 0
               : exp2(floor(log2(largest))) * (fill == FILL_TINY ? tiny : 1);
}

static double extreme_of(InputFloats floats, Extremes extremes)
{
    return floats == FLOATS_LARGEST_LAST ? extremes.largest
           : extremes.lowest < 0         ? extremes.lowest
                                         : extremes.lowest / 4;
}

/* In quarters. The last item is the largest and the one before it the smallest, so that a maximum
 * or a minimum shows whether the end was read. */
static double quarters_at(size_t index, size_t count, uint64_t given_bits)
{
    return index + 1 == count                ? 3
           : index + 2 == count && index > 0 ? 0
                                             : (double)(1 + __builtin_parityll(given_bits));
}

/* No value grows past the largest given one, since the kernel may index by it. */
static void replace_field(Input input, const Field *field, size_t stride, size_t count,
                          char *values, Random *random)
{
    const Element *element = field->element;
    Extremes extremes = extremes_of(field, values, count, stride);
    double largest = extremes.largest;
    double quarter = largest > 0 && largest < 0.75 ? exp2(floor(log2(largest / 3))) : 0.25;
    double filler = filler_of(input.fill, element, largest);

    /* Every buffer keeps the same items, or else their products would all be zero. */
    Random choice = {input.choice_seed};
    for (size_t i = 0; i < count; i++) {
        char *at = values + i * stride + field->offset;
        double value = element_load_float(element, at);
        bool is_kept = input.kept_share >= 1 || random_unit(&choice) < input.kept_share ||
                       i < input.kept_at_ends || count - i <= input.kept_at_ends;
        if (!is_replaceable(element, value))
            continue;

        if (!is_kept)
            value = filler;
        else if (input.floats == FLOATS_AS_QUARTERS)
            value = copysign(
                fmax(quarter * quarters_at(i, count, element_bits(element, at)), filler), value);
        else if (input.floats != FLOATS_AS_GIVEN)
            value = i + 1 < count ? value / 2 : extreme_of(input.floats, extremes);

        double step = input.noise != 0 ? input.noise * (2 * random_unit(random) - 1) : 0;
        value *= fabs(value) * (1 + step) <= largest ? 1 + step : 1 - fabs(step);
        element_store_float(element, value, at);
    }
}

void input_make(Input input, const Argument *argument, const char *given, size_t bytes, char *to)
{
    memcpy(to, given, bytes);

    Random random = {input.noise_seed};
    for (size_t i = 0; !input_is_given(input) && i < argument->field_count; i++) {
        if (argument->fields[i].element->kind == NUMBER_FLOAT)
            replace_field(input, &argument->fields[i], argument->item_bytes,
                          bytes / argument->item_bytes, to, &random);
    }
}
