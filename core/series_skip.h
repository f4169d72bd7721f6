/* Rows of series are nearly all of a result file. Checking them as text is many times faster than
 * parsing them. */
#pragma once

#include <stddef.h>

/* Cuts each series in a result file's text down to its first row, in place, and returns the new
 * length. A series named `kept`, which may be NULL, stays whole. So does one with any row that is
 * not as many plain numbers as the first: the text is valid afterwards only if it was before. */
size_t series_skip_rows(char *text, size_t length, const char *kept);
