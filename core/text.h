/* Strings. Every `char *` returned here is the caller's to free(). */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include "core/error.h"

/* NULL gives NULL. */
char *text_copy(const char *text);
char *text_format(const char *format, ...) PRINTF_LIKE(1, 2);
char *text_vformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/* Adds to the end of *text, which may be NULL. */
void text_append(char **text, const char *format, ...) PRINTF_LIKE(2, 3);

/* "s", unless the count is 1. A macro, so that it takes any type of number. */
#define plural(count) ((count) == 1 ? "" : "s")

/* Equality in which NULL equals only NULL. */
bool text_equal(const char *a, const char *b);

/* The index of `name` in a list that ends in NULL; that of the NULL if it is not there. */
size_t names_find(const char *const *names, const char *name);

/* One line of valid UTF-8: line breaks and tabs become spaces, and other control characters and
 * stray bytes U+FFFD. Text from users, drivers and files passes through this before it is shown. */
char *text_clean(const char *bytes);

/* Whether text_clean() is sure to change nothing; allocates nothing. */
bool text_is_plain(const char *bytes);

/* Drops the spaces at both ends, in place. */
char *text_trim(char *text);

/* The terminal columns that clean text takes. */
size_t text_width(const char *text);

/* Lower-case letters and digits of any script, and single hyphens: at most `limit` of them, in at
 * most twice as many bytes. Never empty. */
char *text_slug(const char *text, size_t limit);

/* What all output for a terminal keeps within. */
enum {
    TERMINAL_WIDTH = 80
};

/* Prints `text` and a newline, breaking at spaces to stay within `width` columns. The cursor is
 * taken to stand at column `indent`, where further lines start too. */
void text_wrap(FILE *out, const char *text, size_t indent, size_t width);
