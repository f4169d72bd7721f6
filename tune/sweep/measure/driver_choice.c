#include "tune/sweep/measure/driver_choice.h"

#include "core/alloc.h"

static const char *why_untimed(const Candidates *candidates, Shape *grid)
{
    const SweepJob *job = candidates->job;
    const Candidate *first = &candidates->all[0];
    Variables variables;
    Error unsaid;

    if (candidates->variants->all[first->variant]->needs->local.dims)
        return "the kernel requires one shape";
    if (job->is_recorded && job->reference_local.dims)
        return "the program states its local size";
    if (job->skip_driver)
        return "--skip-driver left it out";
    if (candidates->variants->all[first->variant]->needs->cluster.dims)
        return "it takes no account of clusters";
    if (space_tunings(&job->space) > 1)
        return "the driver chooses no macros";
    if (!space_bind(&job->space, 0, candidates->global, (Shape){0}, &variables, &unsaid) ||
        macros_need_local(&variables) || !space_grid(&job->space, &variables, grid, &unsaid))
        return "the macros or the grid follow the shape";
    return job->space.condition_count > 0 ? "the driver knows nothing of --where" : NULL;
}

static bool find_shape(Candidates *candidates, const WordKernels *kernels, Shape grid, Error *error)
{
    const Lab *lab = kernels->lab;
    Candidate smallest = candidates->all[0];
    smallest.local = (Shape){grid.dims, {1, 1, 1}};

    LaunchWithValues made = {0};
    Error refusal;
    bool resolved = candidate_launch(candidates, &smallest, &made, &refusal);
    made.launch.local = (Shape){0};
    return ((resolved || !lab->info->features.chooses_local_size) &&
            launch_suggested_local(lab->queue, &made.launch, &candidates->driver_local,
                                   &refusal)) ||
           word_kernels_driver_local(kernels, grid, &candidates->driver_local, error);
}

static Candidate *find_stated(const Candidates *candidates)
{
    for (size_t i = 0; candidates->driver_local.dims && i < candidates->count; i++) {
        if (shape_equal(candidates->all[i].local, candidates->driver_local) &&
            (!candidates->job->is_recorded ||
             shape_equal(candidates->all[i].grid, candidates->global)))
            return &candidates->all[i];
    }
    return NULL;
}

bool driver_choice_add(Candidates *candidates, const WordKernels *kernels, Error *error)
{
    Shape grid = {0};
    candidates->driver_untimed = why_untimed(candidates, &grid);
    if (candidates->driver_untimed)
        return true;
    if (!find_shape(candidates, kernels, grid, error))
        return false;

    Error unfit;
    Candidate added;
    if (!find_stated(candidates) &&
        candidate_make(candidates, 0, candidates->driver_local, &added, &unfit))
        APPEND(candidates->all, candidates->count) = added;

    Candidate *stated = find_stated(candidates);
    if (stated)
        stated->is_drivers_shape = stated->entry.always_timed = true;

    /* Arguments that depend on the local size are safe only if the launch states it. */
    if (candidates->device->features.chooses_local_size &&
        candidate_make(candidates, 0, (Shape){0}, &added, &unfit)) {
        added.entry.always_timed = true;
        APPEND(candidates->all, candidates->count) = added;
    }
    return true;
}

const Candidate *driver_choice_find(const Candidates *candidates)
{
    const Candidate *last = &candidates->all[candidates->count - 1];
    return last->local.dims == 0 ? last : find_stated(candidates);
}

bool driver_choice_shape_holds(const Candidates *candidates)
{
    const double apart = 1.25;

    const Candidate *driver = driver_choice_find(candidates);
    const Candidate *stated = find_stated(candidates);
    if (!driver || driver->verdict != VERDICT_PASSED)
        return candidates->driver_local.dims > 0 &&
               (!driver || !stated || stated->verdict != VERDICT_PASSED);
    if (!stated || stated->verdict != VERDICT_PASSED)
        return false;

    Estimate ratio = estimate_ratio(driver->entry.time_us, stated->entry.time_us);
    return ratio.low < apart && ratio.high > 1 / apart;
}

void driver_choice_share_time(const Candidates *candidates)
{
    const Candidate *driver = driver_choice_find(candidates);
    Candidate *stated = find_stated(candidates);
    if (driver && driver->verdict == VERDICT_PASSED && driver_choice_shape_holds(candidates) &&
        driver->entry.time_us.value < stated->entry.time_us.value)
        stated->entry.time_us = driver->entry.time_us;
}
