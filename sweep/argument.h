/* One argument of a user's kernel, as `--arg` gives it, or the contents of a `--constant`:
 *
 *     buffer:TYPE:COUNT[:BOUND]   global memory, filled with seeded random values below BOUND
 *     file:TYPE:PATH              global memory, filled from a file
 *     local:TYPE:COUNT            local memory; in CUDA, dynamic shared memory
 *     TYPE:VALUE[,VALUE]...       a scalar or a vector
 *     struct:TYPE:VALUE,...       a struct of those, with C's alignment
 */
#pragma once

#include "backends/backend.h"
#include "sweep/data_file.h"
#include "sweep/expression.h"

enum {
    MAX_VALUE_BYTES = 4096 /* of all values together: CUDA's limit on a kernel's parameters */
};

/* One number within a value. */
typedef struct {
    const Element *element;
    size_t offset;
    char *expression;
} Field;

typedef struct {
    const char *spec; /* as given; it must outlive the argument */
    char *symbol;     /* a constant's name; NULL for an argument */
    ArgKind kind;
    const Element *element; /* NULL for a struct */
    size_t lanes;

    char *count; /* NULL for a value or a file */
    char *bound; /* NULL: 1 for floats, and the count for integers, which may be indices */
    DataFile file;

    Field *fields;
    size_t field_count;
    size_t value_bytes;
} Argument;

typedef struct {
    Argument *arguments;
    size_t count;
    bool cuda_layout; /* vectors of three are packed, and none is aligned to over 16 bytes */
} ArgumentList;

/* Errors here quote the argument. The list needs argument_list_free() even after a failure. The
 * second takes NAME=SPEC. */
bool argument_list_add(ArgumentList *list, const char *spec, Error *error);
bool argument_list_add_constant(ArgumentList *list, const char *text, Error *error);
void argument_list_free(ArgumentList *list);

/* The argument for one launch. A buffer's has only its kind and bytes. A value is put in `room`,
 * which has its `value_bytes`, and which the Arg may point to. */
bool argument_resolve(const Argument *argument, const Variables *variables, Arg *arg, void *room,
                      Error *error);

/* For a buffer that resolved to `bytes`. Its random values lie below the bound; 0 for a file. */
double argument_bound(const Argument *argument, const Variables *variables, size_t bytes);
void argument_fill(const Argument *argument, const Variables *variables, uint64_t seed,
                   void *values, size_t bytes);

/* Whether any count or value names the global size. */
bool argument_list_names_global(const ArgumentList *list);

/* signature.c: checks the count, kinds, types and sizes, as far as the signature tells them. Local
 * memory is no parameter in CUDA, nor need it be one of a reference kernel. */
bool argument_list_check(const ArgumentList *list, const KernelSignature *signature,
                         bool local_is_parameter, Error *error);
