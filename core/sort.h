/* Sorting with qsort()'s comparators. An empty array may be NULL, which qsort() does not allow. */
#pragma once

#include <stddef.h>

/* -1, 0 or 1, as `a` is below, equal to or above `b`. It evaluates both twice. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef int (*Comparator)(const void *left, const void *right);

void sort_array(void *array, size_t count, size_t size, Comparator compare);

/* Also drops all but one of each run of equal elements, and returns how many are left. */
size_t sort_unique(void *array, size_t count, size_t size, Comparator compare);
