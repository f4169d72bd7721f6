#include "probes/saturation/waves.h"

#include <math.h>

#include "core/integers.h"

Waves waves_of(uint64_t groups, uint64_t size)
{
    if (size == 0)
        return (Waves){0};
    return (Waves){size, divide_up(groups, size), (groups - 1) % size + 1};
}

double waves_last_fill(Waves waves)
{
    return waves.size ? (double)waves.last / (double)waves.size : (double)NAN;
}

/* The slots of the subgroups that hold an item of `live`, a corner of a group of `local`. */
static uint64_t live_slots(Shape local, Shape live, uint64_t subgroup_size)
{
    uint64_t subgroups = 0;
    uint64_t counted_to = 0;
    for (uint64_t z = 0; z < live.size[2]; z++) {
        for (uint64_t y = 0; y < live.size[1]; y++) {
            uint64_t start = (z * local.size[1] + y) * local.size[0];
            uint64_t end = divide_up(start + live.size[0], subgroup_size);
            subgroups += end - max_u64(start / subgroup_size, counted_to);
            counted_to = end;
        }
    }
    return subgroups * subgroup_size;
}

typedef struct {
    double first; /* which is the fullest */
    double last;
    double others; /* the mean of all but the last */
} GroupSlots;

/* In each dimension, a group is either the last one, which may be short, or not. */
static GroupSlots group_slots(WaveLaunch launch, uint64_t subgroup_size)
{
    GroupSlots slots = {0};
    double total = 0;
    for (unsigned last_in = 0; last_in < 1U << MAX_DIMS; last_in++) {
        Shape live = launch.local;
        uint64_t groups = 1;
        for (size_t d = 0; d < MAX_DIMS; d++) {
            uint64_t before_last = (launch.global.size[d] - 1) / launch.local.size[d];
            if (last_in >> d & 1)
                live.size[d] = launch.global.size[d] - before_last * launch.local.size[d];
            else
                groups *= before_last;
        }

        slots.last = groups ? (double)live_slots(launch.local, live, subgroup_size) : 0;
        slots.first = fmax(slots.first, slots.last);
        total += (double)groups * slots.last;
    }

    slots.others =
        (total - slots.last) / fmax((double)shape_groups(launch.global, launch.local) - 1, 1);
    return slots;
}

/* One group from each wave. The last group counts only where it is alone in its wave. */
static double over_waves(Waves waves, double usual, double last)
{
    return (double)(waves.count - 1) * usual + (waves.last == 1 ? last : usual);
}

double wave_model_time_us(const WaveModel *model, WaveLaunch launch)
{
    uint64_t size = shape_items(launch.local);
    if (!model->units || !model->items_per_step || !(model->step_us_per_fma > 0) ||
        size > WAVE_MAX_GROUP_SIZE || (!model->subgroup_size && size % model->items_per_step != 0))
        return (double)NAN;

    double step = (double)model->items_per_step;
    uint64_t groups = shape_groups(launch.global, launch.local);
    Waves waves = waves_of(groups, model->units);
    GroupSlots slots =
        group_slots(launch, model->subgroup_size ? model->subgroup_size : model->items_per_step);
    double steps = ceil(fmax(over_waves(waves, slots.others, slots.last), slots.first) / step);

    /* A group cannot share a step with one that is not resident yet. */
    if (launch.resident)
        steps = fmax(steps, over_waves(waves_of(groups, launch.resident),
                                       fmax(slots.others, step) / step, ceil(slots.last / step)));

    return steps * model->step_us_per_fma * launch.fmas + (double)waves.count * model->group_us;
}
