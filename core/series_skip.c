#include "core/series_skip.h"

#include <stdbool.h>
#include <string.h>

/* How many objects enclose each key of probes.PROBE.series.NAME.rows. */
enum {
    SERIES_DEPTH = 3,
    NAME_DEPTH = 4,
    ROWS_DEPTH = 5
};

/* A number within these is finite, and short enough for cJSON. */
enum {
    MAX_DIGITS = 24,
    MAX_EXPONENT_DIGITS = 2
};

/* Each skip_ function returns the place after what it names, or NULL if that is not there. */

static const char *skip_spaces(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')
        at++;
    return at;
}

static const char *skip_digits(const char *at, ptrdiff_t most)
{
    const char *end = at;
    while (*end >= '0' && *end <= '9')
        end++;
    return end > at && end - at <= most ? end : NULL;
}

static const char *skip_cell(const char *at)
{
    if (*at == 'n')
        return strncmp(at, "null", strlen("null")) == 0 ? at + strlen("null") : NULL;

    at = skip_digits(at + (*at == '-'), MAX_DIGITS);
    if (at && *at == '.')
        at = skip_digits(at + 1, MAX_DIGITS);
    if (at && (*at == 'e' || *at == 'E'))
        at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'), MAX_EXPONENT_DIGITS);
    return at;
}

static const char *skip_row(const char *at, size_t *width)
{
    if (*at != '[')
        return NULL;

    size_t cells = 0;
    do {
        at = skip_cell(skip_spaces(at + 1));
        if (!at)
            return NULL;
        at = skip_spaces(at);
        cells++;
    } while (*at == ',');

    *width = cells;
    return *at == ']' ? at + 1 : NULL;
}

/* From the end of the key "rows" to the bracket that closes its array. */
static const char *skip_rows(const char *at, const char **first_row_end)
{
    at = skip_spaces(at);
    if (*at != ':')
        return NULL;
    at = skip_spaces(at + 1);
    if (*at != '[')
        return NULL;

    size_t first_width = 0;
    at = *first_row_end = skip_row(skip_spaces(at + 1), &first_width);
    while (at && *(at = skip_spaces(at)) == ',') {
        size_t width = 0;
        at = skip_row(skip_spaces(at + 1), &width);
        if (width != first_width)
            return NULL;
    }
    return at && *at == ']' ? at : NULL;
}

/* Stops at the end of the text if the string is not closed. */
static const char *skip_string(const char *at)
{
    for (at++; *at && *at != '"'; at++)
        at += *at == '\\' && at[1];
    return at + (*at == '"');
}

static bool string_is(const char *string, const char *word)
{
    size_t length = strlen(word);
    return strncmp(string + 1, word, length) == 0 && string[length + 1] == '"';
}

size_t series_skip_rows(char *text, size_t length, const char *kept)
{
    char *out = text;
    const char *uncopied = text;
    long depth = 0;
    bool in_series = false;
    bool wanted = false;

    for (const char *at = text; *(at += strcspn(at, "\"{}"));) {
        if (*at != '"') {
            depth += *at++ == '{' ? 1 : -1;
            continue;
        }

        const char *string = at;
        at = skip_string(at);
        if (depth == SERIES_DEPTH)
            in_series = string_is(string, "series");
        if (depth == NAME_DEPTH)
            wanted = kept && string_is(string, kept);
        if (depth != ROWS_DEPTH || !in_series || wanted || !string_is(string, "rows"))
            continue;

        const char *first_row_end = NULL;
        const char *end = skip_rows(at, &first_row_end);
        if (end) {
            memmove(out, uncopied, (size_t)(first_row_end - uncopied));
            out += first_row_end - uncopied;
            uncopied = at = end;
        }
    }

    size_t rest = length - (size_t)(uncopied - text);
    memmove(out, uncopied, rest + 1);
    return (size_t)(out - text) + rest;
}
