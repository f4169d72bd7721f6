#include "tune/advise/groups.h"

#include <math.h>

#include "core/integers.h"

WholeCounts whole_counts(uint64_t groups, Waves waves)
{
    if (!waves.size)
        return (WholeCounts){0};

    uint64_t before_last = groups - waves.last;
    return (WholeCounts){waves.last < waves.size ? before_last : groups, before_last + waves.size};
}

/* The shapes matter to a stream, whose short rows cost time. */
static double predicted_us(const Profile *profile, const Question *question, Shape grid)
{
    Shape local = question->local;
    local.dims = grid.dims > local.dims ? grid.dims : local.dims;

    Shape global = local;
    for (size_t d = 0; d < MAX_DIMS; d++)
        global.size[d] *= grid.size[d];
    return plan_launch(profile, question, global, local).predicted[WORKLOAD_MAIN].time_us;
}

GroupAdvice group_advice_for(const Profile *profile, const Question *question, Shape grid)
{
    uint64_t groups = shape_items(grid);
    FixedLaunch launch = {groups, shape_items(question->local), question->local_bytes,
                          question->registers, question->cluster};
    GroupAdvice advice = {launch, fill_of(profile, launch), .compute_share = (double)NAN,
                          .time_us = (double)NAN};
    const Fill *fill = &advice.fill;
    advice.too_large = profile->occupancy.result && fill->resident.groups_per_unit == 0;
    if (advice.too_large)
        advice.fill.unit_waves = (Waves){0};
    if (advice.too_large || !fill->open_units)
        return advice;

    Waves waves = fill->resident_waves.size ? fill->resident_waves : fill->unit_waves;
    uint64_t units = profile->arithmetic.units;
    advice.last_idle_units = max_u64(units - min_u64(waves.last, units), fill->idle_units);
    advice.whole_resident_waves = whole_counts(groups, fill->resident_waves);
    advice.whole_unit_waves = whole_counts(groups, fill->unit_waves);
    advice.compute_share = fill_compute_share(profile, launch, fill);

    if (question->workload_count == 1 && launch.cluster == 1 &&
        launch.group_size <= MAX_SHAPE_ITEMS / groups)
        advice.time_us = predicted_us(profile, question, grid);
    return advice;
}
