/* Chooses among unit ids whose meaning changes with the chip's generation, by trying each. */
#include "probes/placement/placement.h"

/* The ids in the latest launch; 0 if the two ends of a group disagree, as they do where the id
 * names half a unit or is never set. */
static uint64_t count_ids(const Recorder *recorder, uint64_t groups)
{
    for (uint64_t group = 0; group < groups; group++) {
        if (recorder->log->records[group].unit != recorder->log->records[group].end_unit)
            return 0;
    }
    return recorder_units(recorder, groups, UINT32_MAX).count;
}

bool placement_try_unit_id(Recorder *recorder, const Builtin *candidate, Job job,
                           uint64_t timed_units, uint32_t *rejected, Error *error)
{
    Error refusal;
    Recorder trial = *recorder;
    if (!recorder_build(&trial, candidate, &refusal))
        return true;
    if (!recorder_run(&trial, job, error))
        return error->unsupported;

    if (timed_units > 0 && count_ids(&trial, job.groups) == timed_units)
        *recorder = trial;
    else
        (*rejected)++;
    return true;
}
