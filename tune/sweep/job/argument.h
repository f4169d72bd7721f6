/* One argument of a user's kernel, as `--arg` gives it, or the contents of a `--constant`:
 *
 *     buffer:TYPE:COUNT[:BOUND]   global memory, filled with seeded random values below BOUND,
 *                                 which are of both signs if that is negative
 *     file:TYPE:PATH              global memory, filled from a file
 *     local:TYPE:COUNT            local memory; in CUDA, dynamic shared memory
 *     TYPE:VALUE[,VALUE]...       a scalar or a vector
 *     struct:TYPE:VALUE,...       a struct of those, with C's alignment
 *
 * The TYPE of memory may be a struct too, written as its members' types: half,uchar[16].
 */
#pragma once

#include "backends/image.h"
#include "tune/sweep/job/data_file.h"
#include "tune/sweep/job/expression.h"

enum {
    MAX_VALUE_BYTES = 32764, /* of all values together: CUDA's limit on a kernel's parameters */
    MAX_KERNEL_ARGUMENTS = MAX_VALUE_BYTES / 4
};

/* How a buffer's output is compared, as --compare spells it. The order is part of the file format.
 */
typedef enum {
    COMPARE_IN_PLACE,
    COMPARE_SUM,
    COMPARE_MAX,
    COMPARE_MIN,
    COMPARE_SORTED,
    COMPARE_IGNORE,
    COMPARE_COUNT
} CompareBy;

extern const char *const COMPARE_NAMES[COMPARE_COUNT];

/* Whether the buffer is reduced to one value for each of its fields. */
static inline bool compare_reduces(CompareBy by)
{
    return by == COMPARE_SUM || by == COMPARE_MAX || by == COMPARE_MIN;
}

/* Names the value at an index of a buffer that is compared in this way, as in "element 3 of NAME"
 * or "the sum of NAME". `item` is what the index counts. The text is temporary. */
const char *compare_place_words(CompareBy by, double index, const char *item, const char *buffer);

/* One number within a value, or within an item of memory. */
typedef struct {
    const Element *element;
    size_t offset;
    const char *expression; /* NULL in memory */
} Field;

/* What an argument from a recording has beside; see recorded.h. */
typedef struct {
    unsigned char *value;

    /* It is so many bytes of the memory that the argument `owner` holds as its file. */
    size_t owner;
    size_t offset;
    size_t bytes; /* 0 if it is no memory */

    char *after;       /* an owner's memory after the launch; NULL if that left it as it was */
    ImageFormat image; /* of an owner */

    /* Of an owner in CUDA; see KeptMemory. A hidden one is not passed to the kernel. */
    uint64_t address;
    const char *variable;
    bool is_linked;
    bool is_hidden;

    bool is_sampler;
    ImageSampling sampling;
} RecordedArgument;

typedef struct {
    const char *spec;   /* as given; it must outlive the argument */
    const char *symbol; /* a constant's name; NULL for an argument */
    ArgKind kind;
    const Element *element; /* NULL for a struct */
    size_t lanes;

    const char *count; /* NULL for a value or a file */
    const char *bound; /* NULL: 1 for floats, and the count for integers, which may be indices */
    DataFile file;

    /* The layout of the value, or of each item of the memory. */
    Field *fields;
    size_t field_count;
    size_t item_bytes;

    bool is_recorded;
    RecordedArgument recorded;
} Argument;

typedef struct {
    Argument *arguments;
    size_t count;
    bool cuda_layout;    /* vectors of three are packed, and none is aligned to over 16 bytes */
    Channel *files_from; /* as for job_file_read() */
} ArgumentList;

/* Errors here quote the argument. What is added is temporary (see temp.h). The second
 * takes NAME=SPEC. */
bool argument_list_add(ArgumentList *list, const char *spec, Error *error);
bool argument_list_add_constant(ArgumentList *list, const char *text, Error *error);

/* The argument for one launch. A buffer's has only its kind and bytes. A value is put in `room`,
 * which has its `item_bytes`, and which the Arg may point to. */
bool argument_resolve(const Argument *argument, const Variables *variables, Arg *arg, void *room,
                      Error *error);

/* Fills a buffer that resolved to `bytes`. True if it then has many different random values. */
bool argument_fill(const Argument *argument, const Variables *variables, uint64_t seed,
                   void *values, size_t bytes);

/* The float type among its fields that rounds most; NULL if it has none. */
const Element *argument_coarsest_float(const Argument *argument);

/* Whether any count or value names the global size. */
bool argument_list_names_global(const ArgumentList *list);
