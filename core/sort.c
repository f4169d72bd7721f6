#include "core/sort.h"

#include <stdlib.h>
#include <string.h>

void sort_array(void *array, size_t count, size_t size, Comparator compare)
{
    if (count > 1)
        qsort(array, count, size, compare);
}

size_t sort_unique(void *array, size_t count, size_t size, Comparator compare)
{
    sort_array(array, count, size, compare);

    char *bytes = array;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || compare(bytes + (kept - 1) * size, bytes + i * size) != 0)
            memmove(bytes + kept++ * size, bytes + i * size, size);
    }
    return kept;
}
