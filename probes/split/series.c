#include "probes/split/series.h"

#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"

bool series_shape(const Series *series, size_t row, const char *const *columns, uint64_t dims,
                  Shape *shape)
{
    if (dims < 1 || dims > MAX_DIMS)
        return false;

    *shape = (Shape){(uint32_t)dims, {1, 1, 1}};
    for (size_t d = 0; d < dims; d++) {
        shape->size[d] = min_u64(whole_or_zero(series_stored_value(series, row, columns[d])),
                                 MAX_SHAPE_ITEMS + 1);
        if (shape->size[d] == 0 || shape_items(*shape) > MAX_SHAPE_ITEMS)
            return false;
    }
    return true;
}

void split_list_read(SplitList *list, const Series *series)
{
    static const char *const GLOBAL[] = {"global", "global_x", "global_y", "global_z"};
    static const char *const LOCAL[] = {"local", "local_x", "local_y", "local_z"};

    for (size_t row = 0; row < series_rows(series); row++) {
        /* The series of 1D sizes have no such column, and name the others differently. */
        uint64_t stated = whole_or_zero(series_stored_value(series, row, "dims"));
        uint64_t dims = stated ? stated : 1;
        size_t first = stated ? 1 : 0;

        Split split;
        if (series_shape(series, row, GLOBAL + first, dims, &split.global) &&
            series_shape(series, row, LOCAL + first, dims, &split.local))
            TEMP_APPEND(list->splits, list->count) = split;
    }
}

bool split_kernel_differs(const ProbeResult *split, const char *kernel)
{
    return split && cJSON_IsFalse(json_get(json_get(split->model, "same_rule"), kernel));
}

bool split_is_suggested(const ProbeResult *result)
{
    return text_equal(json_text(result->parameters, "chosen_by"), "occupancy_api");
}

const char *split_chooser(const ProbeResult *result)
{
    return split_is_suggested(result) ? "CUDA's occupancy API suggests" : "The driver picks";
}

Estimate split_slowdown(const Series *timings, size_t row)
{
    return estimate_ratio(
        series_estimate(timings, row, "time_us", "low_us", "high_us"),
        series_estimate(timings, row, "padded_us", "padded_low_us", "padded_high_us"));
}
