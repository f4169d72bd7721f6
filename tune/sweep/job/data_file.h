/* A buffer's values from a file: NumPy's .npy, or else the bare values. */
#pragma once

#include "tune/sweep/job/element.h"
#include "tune/sweep/job/job_file.h"

typedef struct {
    char *contents;
    const void *values; /* within the contents */
    size_t bytes;
    bool is_fortran_order; /* it is an array whose first index varies fastest */
} DataFile;

/* The file holds items of `item_bytes` each. `element` is their type, or NULL for structs. */
bool data_file_read(Channel *from, const char *path, const Element *element, size_t item_bytes,
                    DataFile *file, Error *error);
