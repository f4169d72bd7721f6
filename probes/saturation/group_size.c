/* Find how many items one group can hold before it takes longer: then it fills its unit. */
#include "probes/saturation/saturation.h"

static const Sampling BRIEF = {.budget_ms = 0};

enum {
    PARTS = 8
};

/* The time steps up somewhere above `level` items, and by twice as many. With 3 or 6 schedulers
 * that is at no power of two. */
static bool locate_step(Lab *lab, UnitCount *count, WorkJob level, Error *error)
{
    const double sharp = 0.6;

    count->step_items = level.items;
    if (level.items % PARTS != 0)
        return true;

    WorkJob jobs[PARTS + 1];
    Timing timings[PARTS + 1];
    for (size_t i = 0; i <= PARTS; i++) {
        uint64_t size = level.items + i * level.items / PARTS;
        jobs[i] = (WorkJob){level.kind, size, size, level.rounds};
    }
    if (!work_measure(lab->work, jobs, COUNT_OF(jobs), BRIEF, timings, error))
        return false;

    /* No size takes longer than a larger one, but for noise. */
    for (size_t i = PARTS; i > 0; i--) {
        if (timings[i - 1].fastest_us > timings[i].fastest_us)
            timings[i - 1] = timings[i];
    }

    double rise_us = timings[PARTS].fastest_us - timings[0].fastest_us;
    for (size_t i = 0; i < PARTS; i++) {
        if (timings[i + 1].fastest_us - timings[i].fastest_us > sharp * rise_us)
            count->step_items = jobs[i].items;
    }
    return true;
}

bool saturation_find_step(Lab *lab, UnitCount *count, Error *error)
{
    const double full_unit_slowdown = 1.5;

    WorkJob one = {count->kind, 1, 1, 0};
    if (!work_largest_group(lab->work, count->kind, &count->largest_group, error) ||
        !work_calibrate(lab->work, &one, sampler_target_us(lab->sampler) / 2, error))
        return false;
    if (count->largest_group < 2)
        return error_unsupported(error, "groups hold one item, so a count cannot be confirmed");

    for (uint64_t size = 1; 2 * size <= count->largest_group; size *= 2) {
        WorkJob jobs[] = {{count->kind, size, size, one.rounds},
                          {count->kind, 2 * size, 2 * size, one.rounds}};
        Timing timings[COUNT_OF(jobs)];
        if (!work_measure(lab->work, jobs, COUNT_OF(jobs), BRIEF, timings, error))
            return false;
        if (timings[1].fastest_us >= full_unit_slowdown * timings[0].fastest_us)
            return locate_step(lab, count, jobs[0], error);
    }
    return true;
}
