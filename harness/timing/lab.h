/* An open device, warmed up and with its clock checked: what every probe starts from. */
#pragma once

#include "backends/backend.h"
#include "harness/options.h"
#include "harness/timing/sampler.h"
#include "harness/timing/work.h"

/* One fixed launch, timed before a probe and after it. */
typedef struct {
    double time_us; /* 0 until the launch has been timed */
    double wait_us; /* from the call to the start of the work, and from its end to the return */
    double ended_us;
} Calibration;

typedef struct Lab {
    Device *device;
    const DeviceInfo *info;
    const ProbeOptions *options;
    Queue *queue; /* in order, and not timed */
    Sampler *sampler;
    Work *work;
    Launch calibration; /* a millisecond of work for one item, to watch the device's speed */
    Calibration latest_calibration;

    /* saturation_units() measures once, and keeps its count here. */
    bool units_counted;
    uint64_t compute_units;
} Lab;

/* `info` and `options` must outlive the lab. */
Lab *lab_open(const DeviceInfo *info, const ProbeOptions *options, Error *error);

/* The same, and builds the programs of these probes side by side with its own. */
Lab *lab_open_for(const DeviceInfo *info, const ProbeOptions *options, ProbeList probes,
                  Error *error);

/* Accepts NULL. */
void lab_close(Lab *lab);

/* The largest group that the driver reports for the device or for the kernel; at least 1. NVIDIA's
 * OpenCL understates the second, and ROCm the first. */
uint64_t lab_reported_group_size(const Lab *lab, const Kernel *kernel);

/* The compute units to size a launch for: as counted, or else as reported; at least 1. */
uint64_t lab_units_to_fill(const Lab *lab);
