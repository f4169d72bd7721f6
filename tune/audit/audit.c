#include "tune/audit/audit.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/sort.h"
#include "core/temp.h"
#include "tune/audit/model_match.h"
#include "tune/audit/names.h"

static bool check_model(const LaunchList *list, const DeviceRecord *device, Audit *audit,
                        Error *error)
{
    const TracedModel *traced = NULL;
    Match match = model_match(list, device, &traced);
    audit->model_confirmed = match == MATCH_YES;
    if (match != MATCH_NO)
        return true;

    const char *part =
        device->part_units ? temp_format("%" PRIu64 " compute units of ", device->part_units) : "";
    return error_set(error,
                     "it is a result of %s%s, but the trace was taken on %s; make one with "
                     "`wgprobe run` on that model",
                     part, device->name, model_text(traced));
}

/* What cannot be told ranks as nothing to recover. */
static int by_rank(const void *a, const void *b)
{
    const JudgedKernel *first = a;
    const JudgedKernel *second = b;
    int order = ORDER(fmax(second->recoverable_us.value, 0), fmax(first->recoverable_us.value, 0));
    order = order ? order : ORDER(second->kernel->time_us, first->kernel->time_us);
    return order ? order : ORDER(first->kernel->name, second->kernel->name);
}

static void add_to_sums(Audit *audit, const JudgedKernel *judged)
{
    const TracedKernel *kernel = judged->kernel;
    Estimate recoverable_us = judged->recoverable_us;

    VerdictSum *sum = &audit->sums[judged->verdict];
    sum->kernels++;
    sum->launches += kernel->launches;
    sum->time_us += kernel->time_us;
    sum->recoverable_us +=
        fmax(judged->verdict == AUDIT_UNKNOWN ? recoverable_us.high : recoverable_us.value, 0);

    audit->launches += kernel->launches;
    audit->gpu_time_us += kernel->time_us;
    if (verdict_is_misfit(judged->verdict)) {
        audit->resizing_saves_us.value += recoverable_us.value;
        audit->resizing_saves_us.low += recoverable_us.low;
        audit->resizing_saves_us.high += recoverable_us.high;
    }
}

static Gaps gaps_of(const LaunchList *list, const Costs *costs)
{
    const double unknown = (double)NAN;
    if (list->ran_alone)
        return (Gaps){unknown, unknown, unknown, unknown, unknown};

    const Idleness *idleness = &list->idleness;
    if (list->was_held_up)
        return (Gaps){idleness->span_us, unknown, unknown, unknown, unknown};

    Gaps gaps = {idleness->span_us, time_bins_above_us(&idleness->gaps, 0) + idleness->pause_us,
                 idleness->pause_us, unknown, unknown};

    /* In a graph, too, each step leaves a gap. */
    if (costs->launch_us > costs->graph_us) {
        gaps.graph_saves_most_us = time_bins_above_us(&idleness->gaps, costs->graph_us);
        gaps.graph_saves_us =
            gaps.graph_saves_most_us - time_bins_above_us(&idleness->gaps, costs->launch_us);
    }
    return gaps;
}

bool audit_make(const LaunchList *list, const Result *result, Audit *audit, Error *error)
{
    *audit = (Audit){.list = list, .profile = profile_read(result)};
    if (!check_model(list, &result->device, audit, error) ||
        (!list->recording && !profile_can_judge(&audit->profile, error)))
        return false;

    audit->costs = costs_read(&audit->profile);
    audit->gaps = gaps_of(list, &audit->costs);
    audit->count = list->kernel_count;
    audit->kernels = temp_array(audit->count, sizeof *audit->kernels);

    KernelOrigin *origins = temp_array(list->name_count, sizeof *origins);
    for (size_t i = 0; i < list->name_count; i++)
        origins[i] = name_origin(list->names[i]);

    for (size_t i = 0; i < audit->count; i++) {
        const TracedKernel *kernel = list->kernels[i];
        audit->kernels[i] =
            judge_kernel(&audit->profile, &audit->costs, kernel, origins[kernel->name]);
        add_to_sums(audit, &audit->kernels[i]);
    }

    qsort(audit->kernels, audit->count, sizeof *audit->kernels, by_rank);
    return true;
}
