/* What the files of the simulated backend share. */
#pragma once

#include "backends/backend_ops.h"
#include "tests/support/simulated.h"

#define UNUSED __attribute__((unused))

/* Device.handle */
typedef struct {
    const Simulation *simulation;
    Random random;
    double now_us;
    double clock_mhz;
    bool throttles;         /* the clock has reached its highest, and now falls under load */
    double period_start_us; /* of the governor */
    double loaded_us;       /* since then */

    /* A launch advances the clock at once, so transfers that overlap it start in the past. */
    double unfinished_kernel_us; /* how long those took that nothing has waited for */
    double engine_free_us[2];    /* for uploads and downloads */
    size_t last_transfer_bytes;
    uint32_t transfer_repeats; /* of that size, in a row */
    Pinned pinned;             /* the latest */
} State;

/* simulated.c: adds the device's noise, drift and outliers to a time. */
double simulated_disturb(State *state, double time_us);

/* simulated_link.c */
bool simulated_pin(Pinned *pinned, Error *error);
bool simulated_upload(Queue *queue, Buffer *buffer, const void *from, size_t bytes, Error *error);
bool simulated_download(Queue *queue, const Buffer *buffer, void *to, size_t bytes, Error *error);
