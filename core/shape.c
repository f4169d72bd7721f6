#include "core/shape.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/integers.h"
#include "core/sort.h"
#include "core/temp.h"
#include "core/text.h"

Shape shape_1d(uint64_t x)
{
    return (Shape){1, {x, 1, 1}};
}

Shape shape_2d(uint64_t x, uint64_t y)
{
    return (Shape){2, {x, y, 1}};
}

Shape shape_3d(uint64_t x, uint64_t y, uint64_t z)
{
    return (Shape){3, {x, y, z}};
}

uint64_t shape_items(Shape shape)
{
    return shape.size[0] * shape.size[1] * shape.size[2];
}

bool shape_equal(Shape a, Shape b)
{
    return a.dims == b.dims && memcmp(a.size, b.size, sizeof a.size) == 0;
}

Shape shape_padded(Shape global, Shape local)
{
    for (size_t d = 0; d < MAX_DIMS; d++)
        global.size[d] = round_up(global.size[d], local.size[d]);
    return global;
}

uint64_t shape_groups(Shape global, Shape local)
{
    uint64_t groups = 1;
    for (size_t d = 0; d < MAX_DIMS; d++)
        groups *= divide_up(global.size[d], local.size[d]);
    return groups;
}

Shape shape_grid(Shape global, Shape local)
{
    for (size_t d = 0; d < global.dims; d++)
        global.size[d] /= local.size[d];
    return global;
}

void shape_append_list(char **text, const char *open, Shape shape, const char *close)
{
    for (size_t d = 0; d < shape.dims; d++)
        text_append(text, "%s%" PRIu64, d ? ", " : open, shape.size[d]);
    text_append(text, "%s", close);
}

double shape_side_or_nan(Shape shape, size_t d)
{
    return shape.dims ? (double)shape.size[d] : (double)NAN;
}

ShapeText shape_text(Shape shape)
{
    ShapeText out = {{0}};
    for (size_t d = 0; d < shape.dims && d < MAX_DIMS; d++) {
        size_t used = strlen(out.text);
        snprintf(out.text + used, sizeof out.text - used, "%s%" PRIu64, d ? "x" : "",
                 shape.size[d]);
    }
    return out;
}

cJSON *shape_to_json(Shape shape)
{
    cJSON *json = shape.dims ? cJSON_CreateArray() : cJSON_CreateNull();
    for (size_t d = 0; d < shape.dims; d++)
        cJSON_AddItemToArray(json, cJSON_CreateNumber((double)shape.size[d]));
    return json;
}

bool parse_whole(const char *text, uint64_t low, uint64_t high, uint64_t *value, Error *error)
{
    bool digits = *text && text[strspn(text, "0123456789")] == '\0';
    errno = 0;
    *value = strtoull(text, NULL, 10);

    if (!digits || errno == ERANGE || *value < low || *value > high)
        return error_set(error, "'%.40s' is not a whole number from %" PRIu64 " to %" PRIu64, text,
                         low, high);
    return true;
}

/* A leading zero is the mark of a number that was written with thousands separators. `commas` says
 * what those separate here. */
static bool parse_size(char *part, uint64_t least, const char *commas, uint64_t *size, Error *error)
{
    text_trim(part);
    if (part[0] == '0' && isdigit((unsigned char)part[1]))
        return error_set(error,
                         "'%.40s' has a leading zero. Commas separate %s, so write a number "
                         "without them, as in 1000000",
                         part, commas);
    return parse_whole(part, least, MAX_SHAPE_ITEMS, size, error);
}

/* Sizes start at `least`, which also fills the unused dimensions. Cuts `text` up. */
static bool parse_parts(char *text, uint64_t least, const char *commas, Shape *shape, Error *error)
{
    *shape = (Shape){0, {least, least, least}};
    uint64_t items = 1;

    while (text) {
        if (shape->dims == MAX_DIMS)
            return error_set(error, "a size has at most %d dimensions, which commas or x separate",
                             MAX_DIMS);

        uint64_t *size = &shape->size[shape->dims++];
        if (!parse_size(strsep(&text, ",xX"), least, commas, size, error))
            return false;

        items *= least ? *size : 1;
        if (items > MAX_SHAPE_ITEMS)
            return error_set(error, "a size holds at most %" PRIu64 " work-items", MAX_SHAPE_ITEMS);
    }
    return true;
}

bool shape_parse(const char *text, Shape *shape, Error *error)
{
    return parse_parts(temp_copy(text), 1, "dimensions", shape, error);
}

bool shape_parse_offset(const char *text, Shape *offset, Error *error)
{
    return parse_parts(temp_copy(text), 0, "dimensions", offset, error);
}

static bool parse_entry(char *entry, size_t max_count, ShapeList *list, Error *error)
{
    static const char COMMAS[] = "the sizes of a list, and x their dimensions";

    Shape first = {0};
    if (!parse_parts(strsep(&entry, "-"), 1, COMMAS, &first, error))
        return false;

    uint64_t last = first.size[0];
    uint64_t step = 1;
    if (entry && first.dims > 1)
        return error_set(error, "a range takes 1D sizes, as in 100-200");
    if (entry && !parse_size(strsep(&entry, ":"), first.size[0], COMMAS, &last, error))
        return error_wrap(error, "the end of a range");
    if (entry && !parse_size(entry, 1, COMMAS, &step, error))
        return error_wrap(error, "the step of a range");

    if (list->count + (last - first.size[0]) / step >= max_count)
        return error_set(error, "that is more than %zu sizes; give a step, as in 1-1000000:1000",
                         max_count);

    for (Shape shape = first; shape.size[0] <= last; shape.size[0] += step)
        TEMP_APPEND(list->shapes, list->count) = shape;
    return true;
}

bool shape_list_parse(const char *text, size_t max_count, ShapeList *list, Error *error)
{
    bool ok = true;
    for (char *rest = temp_copy(text); ok && rest;)
        ok = parse_entry(strsep(&rest, ","), max_count, list, error);
    return ok;
}

/* Sizes such as 100,100 and 64,128 are surely shapes, and not numbers with separators. */
static bool is_usual_shape(const char *text)
{
    Shape shape;
    Error ignored;
    if (!shape_parse(text, &shape, &ignored))
        return false;

    bool equal = true;
    bool powers_of_two = true;
    for (size_t d = 0; d < shape.dims; d++) {
        equal = equal && shape.size[d] == shape.size[0];
        powers_of_two = powers_of_two && shape.size[d] > 1 && is_power_of_two(shape.size[d]);
    }
    return equal || powers_of_two;
}

const char *size_without_separators(const char *text)
{
    const size_t group_digits = 3;

    char *plain = temp_array(strlen(text) + 1, 1);
    size_t length = 0;
    size_t digits = 0; /* since the last comma, or the number's start */
    bool could_be = strchr(text, ',') != NULL && !is_usual_shape(text);

    for (const char *at = text; *at; at++) {
        if (*at == ',')
            could_be = could_be && digits >= 1 && digits <= group_digits &&
                       strspn(at + 1, "0123456789") == group_digits;
        else
            plain[length++] = *at;
        digits = isdigit((unsigned char)*at) ? digits + 1 : 0;
    }

    return could_be ? plain : NULL;
}

static int largest_first(const void *left, const void *right)
{
    const Shape *a = left;
    const Shape *b = right;
    int sign = ORDER(shape_items(*b), shape_items(*a));
    for (size_t d = 0; sign == 0 && d < MAX_DIMS; d++)
        sign = ORDER(b->size[d], a->size[d]);
    return sign;
}

void shape_list_sort(ShapeList *list)
{
    list->count = sort_unique(list->shapes, list->count, sizeof *list->shapes, largest_first);
}
