/* Measures what limits a launch: the groups that the device holds, the rate at which it starts
 * them, and its peaks. */
#pragma once

#include "probes/residency/counter.h"
#include "tune/sweep/check/word_kernels.h"
#include "tune/sweep/search/candidates.h"

typedef struct {
    double groups;       /* resident on the whole device; NaN if they could not be counted */
    bool with_registers; /* the kernel's own were allowed for; else it is an upper bound */
    double most_items;   /* that the device holds of a light kernel; may be NaN */
    double dispatch_us;  /* what as many empty groups take; may be NaN */
} LaunchBounds;

/* `counter` starts as {0}, and is opened on first use. `units` is the measured count, or 0. */
bool bounds_measure(Counter *counter, const WordKernels *kernels, const Launch *launch,
                    uint64_t units, LaunchBounds *bounds, Error *error);

/* By the driver's figures for this kernel: its resident groups per unit, or NaN. */
double bounds_groups_per_unit(const Launch *launch);

/* Sets the parameters peak_gb_per_s and peak_gflops, where the job has --bytes and --flops. */
bool bounds_measure_peaks(Lab *lab, const SweepJob *job, cJSON *parameters, Error *error);
