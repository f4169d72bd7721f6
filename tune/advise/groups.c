#include "tune/advise/groups.h"

#include <math.h>

#include "core/integers.h"

static WholeCounts whole_counts(Waves waves, uint64_t cluster)
{
    uint64_t fewer = (waves.count - (waves.last < waves.size)) * waves.size;
    uint64_t more = waves.count * waves.size;
    return (WholeCounts){fewer / cluster * cluster, more / cluster * cluster};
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
    advice.last_idle_units = profile->arithmetic.units - min_u64(waves.last, fill->open_units);
    advice.whole_resident_waves = whole_counts(fill->resident_waves, launch.cluster);
    advice.whole_unit_waves = whole_counts(fill->unit_waves, launch.cluster);
    advice.compute_share = fill_compute_share(profile, launch, fill);

    if (question->workload_count == 1 && launch.cluster == 1 &&
        launch.group_size <= MAX_SHAPE_ITEMS / groups)
        advice.time_us = predicted_us(profile, question, grid);
    return advice;
}
