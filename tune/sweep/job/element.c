#include "tune/sweep/job/element.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "core/alloc.h"
#include "core/text.h"

/* A float's tolerance allows for some hundred thousand terms summed in another order. The 16-bit
 * types get a few units of their last place. */
static const Element ELEMENTS[] = {
    {"char", NUMBER_SIGNED, 1, 0, 0},     {"uchar", NUMBER_UNSIGNED, 1, 0, 0},
    {"short", NUMBER_SIGNED, 2, 0, 0},    {"ushort", NUMBER_UNSIGNED, 2, 0, 0},
    {"int", NUMBER_SIGNED, 4, 0, 0},      {"uint", NUMBER_UNSIGNED, 4, 0, 0},
    {"long", NUMBER_SIGNED, 8, 0, 0},     {"ulong", NUMBER_UNSIGNED, 8, 0, 0},
    {"half", NUMBER_FLOAT, 2, 10, 5e-3},  {"bfloat16", NUMBER_FLOAT, 2, 7, 3e-2},
    {"float", NUMBER_FLOAT, 4, 23, 1e-4}, {"double", NUMBER_FLOAT, 8, 52, 1e-10},
};

static const struct {
    const char *suffix;
    size_t lanes;
} VECTORS[] = {{"", 1}, {"2", 2}, {"3", 3}, {"4", 4}, {"8", 8}, {"16", 16}};

enum {
    SHORT_SIGN = 0x8000 /* of a 16-bit float */
};

/* All devices and hosts that we know are little-endian, so a narrow value is a prefix of this. */
typedef union {
    uint64_t bits;
    float f32;
    double f64;
} Stored;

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

size_t element_room(size_t lanes)
{
    return lanes == 3 ? 4 : lanes;
}

void element_list_names(Error *error)
{
    for (size_t i = 0; i < COUNT_OF(ELEMENTS); i++)
        error_set(error, "%s%s %s", error->message, i ? "," : "", ELEMENTS[i].name);
}

static int exponent_bias(const Element *element)
{
    int exponent_bits = (int)element->bytes * CHAR_BIT - 1 - element->fraction_bits;
    return (1 << (exponent_bits - 1)) - 1;
}

static long double largest(const Element *element)
{
    if (element->kind == NUMBER_FLOAT)
        return ldexpl(2 - ldexpl(1, -element->fraction_bits), exponent_bias(element));
    return ldexpl(1, (int)element->bytes * CHAR_BIT - (element->kind == NUMBER_SIGNED)) - 1;
}

/* Times this, a 16-bit float is the top of a 32-bit one, whether it is subnormal or not. */
static double short_float_scale(const Element *element)
{
    return exponent_bias(element) == FLT_MAX_EXP - 1 ? 1 : 0x1p-112;
}

static uint64_t short_float_bits(const Element *element, double value)
{
    Stored wide = {0};
    wide.f32 = (float)(fabs(value) * short_float_scale(element));
    return (value < 0 ? SHORT_SIGN : 0) | wide.bits >> (FLT_MANT_DIG - 1 - element->fraction_bits);
}

static double short_float_value(const Element *element, uint64_t bits)
{
    const uint64_t infinity = (uint64_t)(2 * exponent_bias(element) + 1) << element->fraction_bits;

    uint64_t size_bits = bits % SHORT_SIGN;
    Stored wide = {size_bits << (FLT_MANT_DIG - 1 - element->fraction_bits)};
    double size = size_bits > infinity    ? (double)NAN
                  : size_bits == infinity ? HUGE_VAL
                                          : (double)wide.f32 / short_float_scale(element);
    return bits & SHORT_SIGN ? -size : size;
}

/* With a constant length, memcpy() is one instruction. */
static void copy_element(const Element *element, void *to, const void *from)
{
    if (element->bytes == sizeof(float))
        memcpy(to, from, sizeof(float));
    else
        memcpy(to, from, element->bytes);
}

static Stored float_bits(const Element *element, double value)
{
    Stored stored = {0};
    if (element->bytes == sizeof(double))
        stored.f64 = value;
    else if (element->bytes == sizeof(float))
        stored.f32 = (float)value;
    else
        stored.bits = short_float_bits(element, value);
    return stored;
}

bool element_store(const Element *element, long double value, void *to, Error *error)
{
    bool whole = element->kind != NUMBER_FLOAT;
    long double most = largest(element);
    long double least = element->kind == NUMBER_UNSIGNED ? 0 : whole ? -most - 1 : -most;
    if (value < least || value > most || (whole && value != floorl(value)))
        return error_set(error, "%.*Lg does not fit the type %s",
                         value == floorl(value) ? 20 : DBL_DIG, value, element->name);

    Stored stored = !whole      ? float_bits(element, (double)value)
                    : value < 0 ? (Stored){(uint64_t)(int64_t)value}
                                : (Stored){(uint64_t)value};
    memcpy(to, &stored, element->bytes);
    return true;
}

/* A short copy into a wide variable would stall the load that follows it. */
uint64_t element_bits(const Element *element, const void *from)
{
    uint32_t word = 0;
    if (element->bytes == sizeof word) {
        memcpy(&word, from, sizeof word);
        return word;
    }

    uint64_t bits = 0;
    memcpy(&bits, from, element->bytes);
    return bits;
}

double element_load_float(const Element *element, const void *from)
{
    Stored stored = {element_bits(element, from)};
    return element->bytes == sizeof(float)    ? (double)stored.f32
           : element->bytes == sizeof(double) ? stored.f64
                                              : short_float_value(element, stored.bits);
}

void element_store_float(const Element *element, double value, void *to)
{
    Stored stored = float_bits(element, value);
    copy_element(element, to, &stored);
}

long double element_load(const Element *element, const void *from)
{
    if (element->kind == NUMBER_FLOAT)
        return (long double)element_load_float(element, from);

    uint64_t bits = element_bits(element, from);
    uint64_t sign =
        element->kind == NUMBER_SIGNED ? UINT64_C(1) << (element->bytes * CHAR_BIT - 1) : 0;
    return (long double)(bits & ~sign) - (long double)(bits & sign);
}

double element_epsilon(const Element *element)
{
    return 1 / (double)(UINT64_C(1) << element->fraction_bits);
}

void element_store_extreme(const Element *element, bool highest, void *to)
{
    uint64_t sign = UINT64_C(1) << (element->bytes * CHAR_BIT - 1);
    uint64_t infinity = (sign - 1) >> element->fraction_bits << element->fraction_bits;
    uint64_t bits = element->kind == NUMBER_FLOAT    ? (highest ? infinity : sign | infinity)
                    : element->kind == NUMBER_SIGNED ? (highest ? sign - 1 : sign)
                                                     : (highest ? UINT64_MAX : 0);
    copy_element(element, to, &bits);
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

void element_fill(const Element *element, double bound, Random *random, void *values, size_t count,
                  size_t stride)
{
    bool whole = element->kind != NUMBER_FLOAT;
    bool is_signed = bound < 0 && element->kind != NUMBER_UNSIGNED;
    bound = fmin(fabs(bound), (double)(largest(element) + whole));
    if (!whole && !is_signed && element->bytes == sizeof(float) && stride == sizeof(float)) {
        fill_floats((float)bound, random, values, count);
        return;
    }

    for (size_t i = 0; i < count; i++) {
        double value =
            bound * random_unit(random) * (is_signed && random_next(random) % 2 ? -1 : 1);
        Stored stored = whole ? (Stored){value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value}
                              : float_bits(element, value);
        copy_element(element, (char *)values + i * stride, &stored);
    }
}
