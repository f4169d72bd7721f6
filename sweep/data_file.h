/* A buffer's values from a file: NumPy's .npy, or else the bare values. */
#pragma once

#include "sweep/element.h"

typedef struct {
    char *contents;     /* free() it */
    const void *values; /* within the contents */
    size_t bytes;
} DataFile;

/* `lanes` is the room of the type in elements. The file needs freeing even after a failure. */
bool data_file_read(const char *path, const Element *element, size_t lanes, DataFile *file,
                    Error *error);
