/* The number types that a user's buffers and scalars can have, by their OpenCL names. */
#pragma once

#include "backends/backend.h"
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
} Element;

/* "float", or "float4" with *lanes set to the elements that the vector takes up; else NULL. */
const Element *element_find(const char *name, size_t *lanes);

/* Appends every name to the message. */
void element_list_names(Error *error);

/* Fails if the type cannot hold the value. */
bool element_scalar(const Element *element, double value, Arg *arg, Error *error);

/* `count` values from 0 up to, but not including, `bound` or what the type can hold. */
void element_fill(const Element *element, double bound, Random *random, void *values, size_t count);
