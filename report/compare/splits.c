#include "report/compare/splits.h"

#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "probes/split/series.h"

static int order(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int order_shapes(Shape a, Shape b)
{
    int sign = a.dims != b.dims ? order(a.dims, b.dims) : order(shape_items(a), shape_items(b));
    for (size_t d = 0; sign == 0 && d < MAX_DIMS; d++)
        sign = order(a.size[d], b.size[d]);
    return sign;
}

static int by_global(const void *left, const void *right)
{
    const Split *a = left;
    const Split *b = right;
    int sign = order_shapes(a->global, b->global);
    return sign ? sign : order_shapes(a->local, b->local);
}

static SplitList read_sorted(const Series *series)
{
    SplitList list = {0};
    split_list_read(&list, series);
    if (list.count > 1)
        qsort(list.splits, list.count, sizeof *list.splits, by_global);
    return list;
}

static SplitSweep compare_series(const Series *reference, const Series *other)
{
    SplitSweep sweep = {.series = reference->name};
    SplitList a = read_sorted(reference);
    SplitList b = read_sorted(other);

    for (size_t i = 0, j = 0; i < a.count && j < b.count;) {
        int sign = order_shapes(a.splits[i].global, b.splits[j].global);
        sweep.shared += sign == 0;
        if (sign == 0 && !shape_equal(a.splits[i].local, b.splits[j].local))
            APPEND(sweep.changes, sweep.change_count) =
                (SplitChange){a.splits[i].global, a.splits[i].local, b.splits[j].local};
        i += sign <= 0;
        j += sign >= 0;
    }

    free(a.splits);
    free(b.splits);
    return sweep;
}

static bool is_sizes(const char *name)
{
    return strncmp(name, "sizes_1d", strlen("sizes_1d")) == 0;
}

static bool is_sweep(const char *name)
{
    return is_sizes(name) || strncmp(name, "shapes", strlen("shapes")) == 0;
}

/* One dimension first. */
static int by_series(const void *left, const void *right)
{
    const char *a = ((const SplitSweep *)left)->series;
    const char *b = ((const SplitSweep *)right)->series;
    return is_sizes(a) != is_sizes(b) ? is_sizes(b) - is_sizes(a) : strcmp(a, b);
}

SplitComparison splits_compare(const ProbeResult *reference, const ProbeResult *other)
{
    SplitComparison comparison = {0};
    if (!reference || !other || reference->method_version != other->method_version ||
        reference->status == STATUS_FAILED || other->status == STATUS_FAILED)
        return comparison;

    for (size_t i = 0; i < reference->series_count; i++) {
        const Series *series = reference->series[i];
        if (!is_sweep(series->name))
            continue;

        SplitSweep sweep = compare_series(series, probe_result_series(other, series->name));
        if (sweep.shared > 0)
            APPEND(comparison.sweeps, comparison.count) = sweep;
        else
            free(sweep.changes);
    }

    if (comparison.count > 1)
        qsort(comparison.sweeps, comparison.count, sizeof *comparison.sweeps, by_series);
    return comparison;
}

void split_comparison_free(SplitComparison *comparison)
{
    for (size_t i = 0; i < comparison->count; i++)
        free(comparison->sweeps[i].changes);
    free(comparison->sweeps);
    *comparison = (SplitComparison){0};
}

static bool follows(Shape before, Shape after)
{
    return before.dims == 1 && after.dims == 1 && before.size[0] + 1 == after.size[0];
}

char *split_sweep_sizes_text(const SplitSweep *sweep, size_t max_ranges)
{
    const SplitChange *changes = sweep->changes;
    char *text = text_copy("");

    size_t next = 0;
    for (size_t ranges = 0; next < sweep->change_count && ranges < max_ranges; ranges++) {
        size_t first = next++;
        while (next < sweep->change_count &&
               follows(changes[next - 1].global, changes[next].global))
            next++;

        text_append(&text, "%s%s", ranges ? ", " : "", shape_text(changes[first].global).text);
        if (next - 1 > first)
            text_append(&text, "-%s", shape_text(changes[next - 1].global).text);
    }

    if (next < sweep->change_count)
        text_append(&text, " and %zu more", sweep->change_count - next);
    return text;
}
