/* cmocka, and what most unit tests want beside it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/series.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Fails on NaN, which cmocka's own comparison lets through. */
#define assert_near(value, expected, tolerance) \
    check_near((value), (expected), (tolerance), __FILE__, __LINE__)
#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)

/* Compares a text that a function returned, and frees it. */
#define assert_new_text(text, expected) check_new_text((text), (expected), __FILE__, __LINE__)

void check_new_text(char *text, const char *expected, const char *file, int line);
void check_near(double value, double expected, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* Appends a row whose values are in the order of the columns. */
#define SERIES_ADD(series, ...) \
    series_add((series), (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))
void series_add(Series *series, const double *row, size_t count);

/* A path in the source tree, such as "results"; to free(). */
char *source_path(const char *relative);
