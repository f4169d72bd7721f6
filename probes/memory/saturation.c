/* How near to the memory's peak a launch comes that uses only part of the device, or short rows. */
#include "probes/memory/parts.h"

#include <math.h>

#include "core/temp.h"

/* The curve's highest rate up to x. It falls in proportion below the first point. */
static double best_up_to(MemoryCurve curve, double x)
{
    double rate = NAN;
    MemoryPoint before = {0};
    for (size_t i = 0; i < curve.count && before.x < x; before = curve.points[i++]) {
        MemoryPoint after = curve.points[i];
        double part = fmin((x - before.x) / (after.x - before.x), 1);
        rate = fmax(rate, before.y.value + part * (after.y.value - before.y.value));
    }
    return rate;
}

static double share_at(MemoryCurve curve, double x)
{
    return best_up_to(curve, x) / best_up_to(curve, HUGE_VAL);
}

double memory_saturation(const ProbeResult *result, double units, double bytes_in_flight)
{
    static const MemoryOperation OPERATIONS[] = {MEMORY_READ, MEMORY_COPY};

    double item_bytes = series_value(probe_result_series(result, "by_items"), 0, "item_bytes");
    double items_per_unit = bytes_in_flight / item_bytes / probe_result_parameter(result, "units");

    TempMark mark = temp_mark();
    double share = NAN;
    for (size_t i = 0; i < COUNT_OF(OPERATIONS); i++) {
        double by_units = share_at(memory_by_groups(result, OPERATIONS[i]), units);
        double by_bytes = share_at(memory_by_items(result, OPERATIONS[i]), items_per_unit);
        if (by_units > 0)
            share = fmax(share, fmin(by_units, by_bytes));
    }
    temp_release(mark);
    return share;
}

double memory_row_slowdown(const ProbeResult *result, double row_items, bool aligned)
{
    TempMark mark = temp_mark();
    MemoryCurve best = memory_by_rows(result, true);
    MemoryCurve own = memory_by_rows(result, aligned);
    double slowdown = own.count > 0 && row_items >= own.points[0].x
                          ? fmax(best_up_to(best, HUGE_VAL) / best_up_to(own, row_items), 1)
                          : (double)NAN;
    temp_release(mark);
    return slowdown;
}
