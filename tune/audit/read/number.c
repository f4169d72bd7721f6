#include "tune/audit/read/number.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NUMBER_BYTES = 64,
    MAX_PLAIN_DIGITS = 19 /* fit in 64 bits */
};

static const char DIGITS[] = "0123456789";

/* The length of the thousands separator at `text`, or 0. */
static size_t separator_length(const char *text, char decimal_mark)
{
    static const char *const SEPARATORS[] = {
        ",", ".", "'", " ", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99", NULL};

    for (const char *const *separator = SEPARATORS; *separator; separator++) {
        size_t length = strlen(*separator);
        if (*text != decimal_mark && strncmp(text, *separator, length) == 0)
            return length;
    }
    return 0;
}

/* Reads the text with this decimal mark, and any other separator between groups of digits. */
static bool parse_with(const char *text, char decimal_mark, Number *number)
{
    const char *at = text + (*text == '-' || *text == '+');
    size_t digits = strspn(at, DIGITS);
    bool may_group = digits >= 1 && digits <= 3 && *at != '0';

    char plain[MAX_NUMBER_BYTES];
    char *end = mempcpy(plain, text, (size_t)(at - text) + digits);
    at += digits;

    /* India's groups have two digits, but for the last. */
    size_t group = 3;
    for (size_t skip = 0; may_group && (skip = separator_length(at, decimal_mark)); at += group) {
        at += skip;
        group = strspn(at, DIGITS);
        if (group != 2 && group != 3)
            return false;
        end = mempcpy(end, at, group);
    }

    size_t decimals = 0;
    if (*at == decimal_mark) {
        decimals = strspn(++at, DIGITS);
        *end++ = '.';
        end = mempcpy(end, at, decimals);
        at += decimals;
    }

    bool has_exponent = *at == 'e' || *at == 'E';
    if (group != 3 || digits + decimals == 0 || (*at && !has_exponent))
        return false;

    memcpy(end, at, strlen(at) + 1);
    *number = (Number){strtold(plain, &end), .has_exponent = has_exponent};
    number->last_digit = pow(10, (has_exponent ? strtod(at + 1, NULL) : 0) - (double)decimals);
    return *end == '\0' && isfinite((double)number->value);
}

/* Nearly every number in a trace is only digits, or has a point where that is the decimal mark. */
static bool parse_plain(const char *text, char decimal_mark, Number *number)
{
    uint64_t digits = 0;
    uint64_t scale = 0; /* ten to the power of the decimals; 0 before the point */
    size_t length = 0;
    for (; length < MAX_PLAIN_DIGITS; length++) {
        if (text[length] >= '0' && text[length] <= '9') {
            digits = 10 * digits + (uint64_t)(text[length] - '0');
            scale *= 10;
        } else if (text[length] == '.' && decimal_mark == '.' && !scale && length > 0) {
            scale = 1;
        } else {
            break;
        }
    }

    *number =
        scale ? (Number){(long double)digits / (long double)scale, .last_digit = 1 / (double)scale}
              : (Number){(long double)digits, .last_digit = 1};
    return length > 0 && text[length] == '\0';
}

/* For a number such as "1.024", which reads well both ways. Gives 0 if nothing settles it. */
static char likely_mark(const char *text, bool whole, const NumberStyle *style)
{
    const char *mark = strpbrk(text, ".,");
    if (style->decimal_mark)
        return style->decimal_mark;

    /* Where the decimal mark is a comma, spreadsheets put semicolons between cells. */
    if (whole && (strcmp(mark + 1, "000") != 0 || style->delimiter == ';'))
        return *mark == '.' ? ',' : '.';
    return style->delimiter == ',' ? '.' : '\0';
}

bool number_parse(const char *text, bool whole, NumberStyle *style, Number *number, Error *error)
{
    if (parse_plain(text, style->decimal_mark, number))
        return true;

    Number with_point = {0};
    Number with_comma = {0};
    bool fits = strlen(text) < MAX_NUMBER_BYTES;
    bool point_reads = fits && parse_with(text, '.', &with_point);
    bool comma_reads = fits && parse_with(text, ',', &with_comma);
    if (!point_reads && !comma_reads)
        return error_set(error, "'%.40s' is not a number", text);

    char mark = point_reads ? '.' : ',';
    if (point_reads != comma_reads)
        style->decimal_mark = mark;
    else if (strpbrk(text, ".,"))
        mark = likely_mark(text, whole, style);

    *number = mark == '.' ? with_point : with_comma;
    return mark || error_set(error,
                             "'%s' may hold a decimal mark or a thousands separator; save the "
                             "file with commas between its cells and points in its numbers",
                             text);
}

typedef struct {
    const char *name;
    double size;
} Unit;

/* `units` ends in one with no name. */
static double find_unit(const Unit *units, const char *name, size_t length)
{
    for (; units->name; units++) {
        if (strlen(units->name) == length && strncasecmp(units->name, name, length) == 0)
            return units->size;
    }
    return (double)NAN;
}

double unit_in_us(const char *unit)
{
    static const Unit UNITS[] = {
        {"ns", 1e-3},     {"nsec", 1e-3}, {"nsecond", 1e-3}, {"us", 1},       {"\xCE\xBCs", 1},
        {"\xC2\xB5s", 1}, {"usec", 1},    {"usecond", 1},    {"ms", 1e3},     {"msec", 1e3},
        {"msecond", 1e3}, {"s", 1e6},     {"sec", 1e6},      {"second", 1e6}, {0}};
    return find_unit(UNITS, unit, strlen(unit));
}

double unit_in_bytes(const char *unit)
{
    static const Unit UNITS[] = {{"B", 1},         {"byte", 1}, {"bytes", 1},   {"KB", 1e3},
                                 {"Kbyte", 1e3},   {"MB", 1e6}, {"Mbyte", 1e6}, {"KiB", 1 << 10},
                                 {"MiB", 1 << 20}, {0}};
    return find_unit(UNITS, unit, strcspn(unit, "/"));
}

double unit_in_mhz(const char *unit)
{
    static const Unit UNITS[] = {{"hz", 1e-6}, {"Khz", 1e-3}, {"Mhz", 1}, {"Ghz", 1e3}, {0}};
    static const char PER_TIME[] = "cycle/";

    if (strncmp(unit, PER_TIME, strlen(PER_TIME)) == 0)
        return 1 / unit_in_us(unit + strlen(PER_TIME));
    return find_unit(UNITS, unit, strlen(unit));
}
