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
    int fraction_bits; /* 0 for integers, like the next */
    double tolerance;  /* the relative difference that rounding in another order may cause */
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

/* `count` values from 0 up to, but not including, `bound` or what the type can hold. */
void element_fill(const Element *element, double bound, Random *random, void *values, size_t count);
