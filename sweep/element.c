#include "sweep/element.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "core/alloc.h"
#include "core/text.h"

static const Element ELEMENTS[] = {
    {"char", NUMBER_SIGNED, 1},     {"uchar", NUMBER_UNSIGNED, 1}, {"short", NUMBER_SIGNED, 2},
    {"ushort", NUMBER_UNSIGNED, 2}, {"int", NUMBER_SIGNED, 4},     {"uint", NUMBER_UNSIGNED, 4},
    {"long", NUMBER_SIGNED, 8},     {"ulong", NUMBER_UNSIGNED, 8}, {"half", NUMBER_FLOAT, 2},
    {"float", NUMBER_FLOAT, 4},     {"double", NUMBER_FLOAT, 8},
};

/* A vector of three takes the room of four. */
static const struct {
    const char *suffix;
    size_t lanes;
} VECTORS[] = {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}};

static const double HALF_MAX = 65504;

const Element *element_find(const char *name, size_t *lanes)
{
    for (const Element *element = ELEMENTS; element < ELEMENTS + COUNT_OF(ELEMENTS); element++) {
        size_t length = strlen(element->name);
        for (size_t v = 0; strncmp(name, element->name, length) == 0 && v < COUNT_OF(VECTORS);
             v++) {
            *lanes = VECTORS[v].lanes;
            if (text_equal(name + length, VECTORS[v].suffix))
                return element;
        }
    }
    return NULL;
}

void element_list_names(Error *error)
{
    for (size_t i = 0; i < COUNT_OF(ELEMENTS); i++)
        error_set(error, "%s%s %s", error->message, i ? "," : "", ELEMENTS[i].name);
}

static double largest(const Element *element)
{
    if (element->kind == NUMBER_FLOAT)
        return element->bytes == sizeof(double)  ? DBL_MAX
               : element->bytes == sizeof(float) ? (double)FLT_MAX
                                                 : HALF_MAX;

    /* Expressions are worked out in doubles, which skip larger whole numbers. */
    int bits = (int)element->bytes * CHAR_BIT - (element->kind == NUMBER_SIGNED);
    return ldexp(1, bits < DBL_MANT_DIG ? bits : DBL_MANT_DIG) - 1;
}

/* Rounds towards zero. */
static uint16_t half_bits(double value)
{
    const int fraction_bits = 10;
    const int least_exponent = -14;
    const unsigned sign_bit = 0x8000;

    int exponent = fabs(value) < ldexp(1, least_exponent) ? least_exponent : ilogb(value);
    unsigned significand = (unsigned)ldexp(fabs(value), fraction_bits - exponent);
    return (uint16_t)((value < 0 ? sign_bit : 0) + significand +
                      ((unsigned)(exponent - least_exponent) << fraction_bits));
}

/* The type must be able to hold the value. */
static void store(const Element *element, double value, void *to)
{
    if (element->kind == NUMBER_FLOAT && element->bytes == sizeof(double))
        *(double *)to = value;
    else if (element->kind == NUMBER_FLOAT && element->bytes == sizeof(float))
        *(float *)to = (float)value;
    else if (element->kind == NUMBER_FLOAT)
        memcpy(to, &(uint16_t){half_bits(value)}, sizeof(uint16_t));
    else if (element->bytes == sizeof(uint64_t))
        *(uint64_t *)to = (uint64_t)(int64_t)value;
    else if (element->bytes == sizeof(uint32_t))
        *(uint32_t *)to = (uint32_t)(int64_t)value;
    else if (element->bytes == sizeof(uint16_t))
        memcpy(to, &(uint16_t){(uint16_t)(int64_t)value}, sizeof(uint16_t));
    else
        *(uint8_t *)to = (uint8_t)(int64_t)value;
}

bool element_scalar(const Element *element, double value, Arg *arg, Error *error)
{
    bool whole = element->kind != NUMBER_FLOAT;
    double most = largest(element);
    double least = element->kind == NUMBER_UNSIGNED ? 0 : whole ? -most - 1 : -most;
    if (value < least || value > most || (whole && value != floor(value)))
        return error_set(error, "%.15g does not fit the type %s", value, element->name);

    *arg = (Arg){.kind = ARG_VALUE, .bytes = element->bytes};
    store(element, value, &arg->as);
    return true;
}

/* The usual case, and often hundreds of megabytes: two values from each random number. */
static void fill_floats(float bound, Random *random, float *values, size_t count)
{
    const uint64_t mask = (UINT64_C(1) << FLT_MANT_DIG) - 1;
    const float step = ldexpf(bound, -FLT_MANT_DIG);

    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits = i % 2 ? bits >> FLT_MANT_DIG : random_next(random);
        values[i] = step * (float)(int32_t)(bits & mask);
    }
}

void element_fill(const Element *element, double bound, Random *random, void *values, size_t count)
{
    bound = fmin(bound, largest(element) + 1);
    if (element->kind == NUMBER_FLOAT && element->bytes == sizeof(float)) {
        fill_floats((float)bound, random, values, count);
        return;
    }

    for (size_t i = 0; i < count; i++)
        store(element, bound * random_unit(random), (char *)values + i * element->bytes);
}
