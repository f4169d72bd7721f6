/* One argument of a user's kernel, as `--arg` gives it:
 *
 *     buffer:TYPE:COUNT[:BOUND]   global memory, filled with seeded random values below BOUND
 *     local:TYPE:COUNT            local memory; in CUDA, dynamic shared memory
 *     TYPE:VALUE                  a scalar
 */
#pragma once

#include "sweep/element.h"
#include "sweep/expression.h"

typedef struct {
    const char *spec; /* as given; it must outlive the argument */
    ArgKind kind;
    const Element *element;
    size_t lanes;
    char *amount; /* the expression for COUNT or VALUE */
    char *bound;  /* NULL: 1 for floats, and the count for integers, which may be indices */
} Argument;

typedef struct {
    Argument *arguments;
    size_t count;
} ArgumentList;

/* Errors here quote the argument. The list needs argument_list_free() even after a failure. */
bool argument_list_add(ArgumentList *list, const char *spec, Error *error);
void argument_list_free(ArgumentList *list);

/* The argument for one launch. A buffer's has only its kind and bytes. */
bool argument_resolve(const Argument *argument, Shape global, Shape local, Arg *arg, Error *error);

/* For a buffer that resolved to `bytes`. */
void argument_fill(const Argument *argument, Shape global, uint64_t seed, void *values,
                   size_t bytes);

bool argument_list_names_local(const ArgumentList *list);

/* Checks the count, kinds and types, as far as the signature tells them. */
bool argument_list_check(const ArgumentList *list, const KernelSignature *signature,
                         bool local_is_parameter, Error *error);
