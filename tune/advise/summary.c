#include "tune/advise/summary.h"

#include <inttypes.h>
#include <math.h>

#include "core/temp.h"
#include "core/text.h"
#include "core/vocabulary.h"
#include "report/phrase.h"
#include "tune/advise/advice.h"

/* Enough for many waves, and to outgrow any cache. */
static const uint64_t MANY_ITEMS = UINT64_C(1) << 26;

/* A factor that is worth one of three lines. */
static const double MUCH_SLOWER = 1.5;

static const char *local_size_line(const Profile *profile, const LaunchPlan *best)
{
    char *line = text_format(TERMS("Use work-groups of %s"), shape_text(best->local).text);
    double resident = (double)best->resident_waves.size;
    if (resident > (double)profile->arithmetic.units)
        text_append(&line, "; %s of them fill the device.", phrase_number(resident));
    else if (resident > 0)
        text_append(&line, TERMS(", at least one for each compute unit."));
    else
        text_append(&line, ".");
    return temp_keep(line);
}

/* The largest size that is much slower. */
static const char *small_groups_line(const Profile *profile, const LaunchPlan *best)
{
    for (uint64_t size = best->local.size[0] / 2; size > 0; size /= 2) {
        LaunchPlan small = plan_launch(profile, &DEFAULT_QUESTION, best->global, shape_1d(size));
        for (size_t i = 0; i < MAX_WORKLOADS; i++) {
            double slowdown = small.predicted[i].time_us / best->predicted[i].time_us;
            if (slowdown >= MUCH_SLOWER)
                return temp_format(
                    TERMS("In work-groups of %" PRIu64 ", %s takes %.1f times as long."), size,
                    i == WORKLOAD_STREAMING ? "adding two arrays" : "arithmetic", slowdown);
        }
    }
    return NULL;
}

/* Where the roofline bends. */
static const char *balance_line(const Profile *profile)
{
    double flops_per_byte = probe_result_value(profile->saturation, "peak_gflops") /
                            probe_result_value(profile->memory, "read_bandwidth");
    if (!isfinite(flops_per_byte))
        return NULL;
    return temp_format("A kernel with under %s FLOPs per byte is limited by memory bandwidth.",
                       phrase_number(flops_per_byte < 10 ? flops_per_byte : round(flops_per_byte)));
}

TextList advise_summary(const Result *result)
{
    Profile profile = profile_read(result);
    LaunchPlan best = plan_best(&profile, &DEFAULT_QUESTION, shape_1d(MANY_ITEMS));

    TextList lines = {0};
    text_list_add(&lines, best.local.dims ? local_size_line(&profile, &best) : NULL);
    text_list_add(&lines, small_groups_line(&profile, &best));
    text_list_add(&lines, balance_line(&profile));
    return lines;
}
