#include "advise/model.h"

#include <math.h>

#include "probes/dispatch/rate.h"

const char *const LIMIT_NAMES[] = {NULL, "dispatch", "latency", "bandwidth", "arithmetic"};

const Prediction NO_PREDICTION = {(double)NAN, LIMIT_UNKNOWN, (double)NAN, (double)NAN, false};

bool workload_is_light(Workload workload)
{
    /* With this many, even a group of one subgroup computes for longer than a GPU takes to start
     * it. */
    const double enough_fmas = 256;

    return workload.bytes > 0 || workload.fmas < enough_fmas;
}

Prediction model_predict(const Profile *profile, ModelLaunch launch, Workload workload)
{
    double items = (double)shape_items(launch.global);
    double groups = (double)shape_groups(launch.global, launch.local);
    double bound_us[LIMIT_ARITHMETIC + 1] = {0};

    if (profile->dispatch || workload_is_light(workload))
        bound_us[LIMIT_DISPATCH] =
            groups / dispatch_groups_per_us(profile->dispatch, shape_items(launch.local),
                                            launch.local_bytes);
    if (workload.fmas > 0)
        bound_us[LIMIT_ARITHMETIC] =
            wave_model_time_us(&profile->arithmetic, (WaveLaunch){launch.global, launch.local,
                                                                  launch.resident, workload.fmas});
    if (workload.bytes > 0)
        bound_us[LIMIT_BANDWIDTH] =
            items * workload.bytes / 1e3 / probe_result_value(profile->memory, "copy_bandwidth");

    Prediction predicted = {0};
    for (Limit limit = LIMIT_DISPATCH; limit <= LIMIT_ARITHMETIC; limit++) {
        if (!isfinite(bound_us[limit]))
            return NO_PREDICTION;
        if (bound_us[limit] > predicted.time_us)
            predicted = (Prediction){bound_us[limit], .limited_by = limit};
    }
    return predicted;
}
