#include "report/compare/splits.h"

#include <string.h>

#include "core/sort.h"
#include "core/text_list.h"

static int order_shapes(Shape a, Shape b)
{
    int sign = a.dims != b.dims ? ORDER(a.dims, b.dims) : ORDER(shape_items(a), shape_items(b));
    for (size_t d = 0; sign == 0 && d < MAX_DIMS; d++)
        sign = ORDER(a.size[d], b.size[d]);
    return sign;
}

static int by_global(const void *left, const void *right)
{
    const Split *a = left;
    const Split *b = right;
    int sign = order_shapes(a->global, b->global);
    return sign ? sign : order_shapes(a->local, b->local);
}

static SplitList read_sorted(const ProbeResult *probe, const char *series)
{
    SplitList list = {0};
    probe->declared->read_splits(probe, series, &list);
    sort_array(list.splits, list.count, sizeof *list.splits, by_global);
    return list;
}

static SplitSweep compare_series(const ProbeResult *reference, const ProbeResult *other,
                                 const char *series)
{
    SplitList a = read_sorted(reference, series);
    SplitList b = read_sorted(other, series);
    SplitSweep sweep = {
        .probe = reference->name,
        .series = series,
        .headline = text_equal(series, reference->declared->series[0].name),
        .one_dimension = a.count > 0 && a.splits[0].global.dims == 1,
    };

    for (size_t i = 0, j = 0; i < a.count && j < b.count;) {
        int sign = order_shapes(a.splits[i].global, b.splits[j].global);
        sweep.shared += sign == 0;
        if (sign == 0 && !shape_equal(a.splits[i].local, b.splits[j].local))
            TEMP_APPEND(sweep.changes, sweep.change_count) =
                (SplitChange){a.splits[i].global, a.splits[i].local, b.splits[j].local};
        i += sign <= 0;
        j += sign >= 0;
    }

    return sweep;
}

static int by_dimensions_then_name(const void *left, const void *right)
{
    const SplitSweep *a = left;
    const SplitSweep *b = right;
    int sign = ORDER(b->one_dimension, a->one_dimension);
    return sign ? sign : strcmp(a->series, b->series);
}

static void add_probe(SplitComparison *comparison, const ProbeResult *reference,
                      const ProbeResult *other)
{
    const Probe *probe = reference->declared;
    if (!probe || !probe->read_splits || !other ||
        reference->method_version != other->method_version || reference->status == STATUS_FAILED ||
        other->status == STATUS_FAILED)
        return;

    for (size_t i = 0; i < reference->series_count; i++) {
        SplitSweep sweep = compare_series(reference, other, reference->series[i]->name);
        comparison->shared += sweep.shared;
        comparison->changed += sweep.change_count;
        if (sweep.shared > 0)
            TEMP_APPEND(comparison->sweeps, comparison->count) = sweep;
    }
}

SplitComparison splits_compare(const Result *reference, const Result *other)
{
    SplitComparison comparison = {0};
    for (size_t i = 0; i < reference->probe_count; i++)
        add_probe(&comparison, reference->probes[i],
                  result_probe(other, reference->probes[i]->name));

    sort_array(comparison.sweeps, comparison.count, sizeof *comparison.sweeps,
               by_dimensions_then_name);
    return comparison;
}

static bool follows(Shape before, Shape after)
{
    return before.dims == 1 && after.dims == 1 && before.size[0] + 1 == after.size[0];
}

const char *split_sweep_sizes_text(const SplitSweep *sweep, size_t max_ranges)
{
    const SplitChange *changes = sweep->changes;
    TextList ranges = {0};

    size_t next = 0;
    while (next < sweep->change_count && ranges.count < max_ranges) {
        size_t first = next++;
        while (next < sweep->change_count &&
               follows(changes[next - 1].global, changes[next].global))
            next++;

        const char *range = temp_copy(shape_text(changes[first].global).text);
        if (next - 1 > first)
            temp_append(&range, "-%s", shape_text(changes[next - 1].global).text);
        text_list_add(&ranges, range);
    }

    const char *text = ranges.count > 0 ? text_list_joined(ranges) : "";
    if (next < sweep->change_count)
        temp_append(&text, " and %zu more", sweep->change_count - next);
    return text;
}
