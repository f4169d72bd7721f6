#include "tune/sweep/check/inputs.h"

#include <math.h>
#include <string.h>

#include "core/parallel.h"
#include "tune/sweep/check/marks.h"

bool input_is_given(Input input)
{
    return input.floats == FLOATS_AS_GIVEN && input.kept_share >= 1 && input.noise == 0 &&
           !input.is_marked;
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

/* One field of each of a buffer's items. */
typedef struct {
    Input input;
    const Element *element;
    char *first;
    size_t stride;
    size_t count;
    Random noise;
    Extremes extremes[MAX_LOOP_PARTS]; /* of each part; then the first is of all */
} Column;

static void find_extremes(void *context, LoopPart part)
{
    Column *column = context;
    Extremes extremes = {0, HUGE_VAL};
    for (size_t i = part.from; i < part.to; i++) {
        double value = element_load_float(column->element, column->first + i * column->stride);
        if (fabs(value) > extremes.largest && is_replaceable(column->element, value))
            extremes.largest = fabs(value);
        if (value < extremes.lowest && is_replaceable(column->element, value))
            extremes.lowest = value;
    }
    column->extremes[part.index] = extremes;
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
static void replace_values(void *context, LoopPart part)
{
    const Column *column = context;
    const Element *element = column->element;
    Input input = column->input;
    size_t count = column->count;
    Extremes extremes = column->extremes[0];
    double largest = extremes.largest;
    double quarter = largest > 0 && largest < 0.75 ? exp2(floor(log2(largest / 3))) : 0.25;
    double filler = filler_of(input.fill, element, largest);

    /* Every buffer keeps the same items, or else their products would all be zero. */
    Random choice = random_after((Random){input.choice_seed}, part.from);
    Random noise = random_after(column->noise, part.from);
    for (size_t i = part.from; i < part.to; i++) {
        char *at = column->first + i * column->stride;
        double value = element_load_float(element, at);
        bool is_kept = input.kept_share >= 1 || random_unit(&choice) < input.kept_share ||
                       i < input.kept_at_ends || count - i <= input.kept_at_ends;
        double step = input.noise != 0 ? input.noise * (2 * random_unit(&noise) - 1) : 0;
        if (!is_replaceable(element, value))
            continue;

        if (!is_kept)
            value = filler;
        else if (input.floats == FLOATS_AS_QUARTERS)
            value = copysign(
                fmax(quarter * quarters_at(i, count, element_bits(element, at)), filler), value);
        else if (input.floats != FLOATS_AS_GIVEN)
            value = i + 1 < count ? value / 2 : extreme_of(input.floats, extremes);

        value *= fabs(value) * (1 + step) <= largest ? 1 + step : 1 - fabs(step);
        element_store_float(element, value, at);
    }
}

static void replace_column(Column column)
{
    for (size_t i = 0; i < MAX_LOOP_PARTS; i++)
        column.extremes[i] = (Extremes){0, HUGE_VAL};
    parallel_loop(column.count, find_extremes, &column);

    Extremes *all = column.extremes;
    for (size_t i = 1; i < MAX_LOOP_PARTS; i++)
        *all = (Extremes){fmax(all->largest, all[i].largest), fmin(all->lowest, all[i].lowest)};
    parallel_loop(column.count, replace_values, &column);
}

typedef struct {
    const char *from;
    char *to;
} Copy;

/* Most of the time goes into the first touch of each page. */
static void copy_part(void *context, LoopPart part)
{
    const Copy *copy = context;
    memcpy(copy->to + part.from, copy->from + part.from, part.to - part.from);
}

void input_make(Input input, const Argument *argument, const char *given, size_t bytes, char *to)
{
    parallel_loop(bytes, copy_part, &(Copy){given, to});
    if (input.is_marked)
        marks_set(argument, bytes, to);
    input.is_marked = false;

    size_t count = bytes / argument->item_bytes;
    for (size_t i = 0; !input_is_given(input) && i < argument->field_count; i++) {
        const Field *field = &argument->fields[i];
        if (field->element->kind == NUMBER_FLOAT)
            replace_column((Column){input, field->element, to + field->offset, argument->item_bytes,
                                    count,
                                    .noise = random_after((Random){input.noise_seed}, i * count)});
    }
}
