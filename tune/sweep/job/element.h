/* The number types that a user's buffers and values can have, by their OpenCL names. */
#pragma once

#include <stddef.h>

#include "core/error.h"
#include "core/random.h"

typedef enum {
    NUMBER_SIGNED,
    NUMBER_UNSIGNED,
    NUMBER_FLOAT
} NumberKind;

typedef struct {
    const char *name;
    NumberKind kind;
    size_t bytes;
    int fraction_bits; /* 0 for integers */
    double tolerance;  /* the relative difference that rounding may cause; 0 for integers */
} Element;

/* "float", or "float4" with *lanes set to 4; else NULL. */
const Element *element_find(const char *name, size_t *lanes);

/* The elements that a vector takes up in OpenCL, where three take the room of four. */
size_t element_room(size_t lanes);

/* Appends every name to the message. */
void element_list_names(Error *error);

/* Fails if the type cannot hold the value. Neither pointer need be aligned. */
bool element_store(const Element *element, long double value, void *to, Error *error);
long double element_load(const Element *element, const void *from);

/* The same for the float types alone, and fast enough for whole buffers. The second rounds a 16-bit
 * float towards zero. */
double element_load_float(const Element *element, const void *from);
void element_store_float(const Element *element, double value, void *to);

/* The bits of any type, as an unsigned number. */
uint64_t element_bits(const Element *element, const void *from);

/* The distance from 1 to the next larger value of a float type. */
double element_epsilon(const Element *element);

/* Stores the lowest value of the type, or the highest. For a float that is an infinity. */
void element_store_extreme(const Element *element, bool highest, void *to);

/* Writes `count` values, `stride` bytes apart, from 0 up to, but not including, `bound` or what the
 * type can hold. A negative bound gives values of both signs. */
void element_fill(const Element *element, double bound, Random *random, void *values, size_t count,
                  size_t stride);
