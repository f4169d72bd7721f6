/* Times creating many objects of one small kernel, and freeing them. */
#include "probes/concurrency/concurrency.h"

#include "harness/timing/variants.h"

static const uint32_t OBJECT_COUNTS[] = {5, 50, 5000};
static const Sampling BRIEF = {.budget_ms = 4, .min_rounds = 3};

/* A driver that takes longer over one count is copying the kernel's code into each object, and may
 * run out of memory. */
static const double LONGEST_US = 500e3;

enum {
    CREATING,
    FREEING,
    PHASE_COUNT
};

typedef struct {
    Program *program;
    uint32_t count;
    size_t trials;
    double time_us[PHASE_COUNT];
} Objects;

static bool create_and_free(Objects *objects, Error *error)
{
    Device *device = objects->program->base.device;
    uint64_t mark = device_mark(device);

    double started_us = device_host_clock_us(device);
    for (uint32_t i = 0; i < objects->count; i++) {
        if (!kernel_create_bare(objects->program, "pair_sum", error))
            return false;
    }

    double created_us = device_host_clock_us(device);
    device_release_since(device, mark);
    objects->time_us[CREATING] = created_us - started_us;
    objects->time_us[FREEING] = device_host_clock_us(device) - created_us;
    return true;
}

/* One run gives both samples of a round. */
static bool try_objects(void *context, size_t phase, double *time_us, Error *error)
{
    Objects *objects = context;
    if (objects->trials++ % PHASE_COUNT == 0 && !create_and_free(objects, error))
        return false;

    *time_us = objects->time_us[phase];
    return true;
}

bool concurrency_time_objects(Lab *lab, Program *program, ProbeResult *result, Error *error)
{
    Series *creating = probe_add_series(result, "kernel_create");
    Series *freeing = probe_add_series(result, "kernel_free");

    double each_us = 0;
    for (size_t i = 0; i < COUNT_OF(OBJECT_COUNTS) && each_us * OBJECT_COUNTS[i] < LONGEST_US;
         i++) {
        Objects objects = {program, .count = OBJECT_COUNTS[i]};
        Timing timings[PHASE_COUNT];
        if (!sampler_measure(lab->sampler, try_objects, &objects, PHASE_COUNT, BRIEF, timings,
                             error))
            return false;

        variant_add_row(creating, objects.count, timings[CREATING]);
        variant_add_row(freeing, objects.count, timings[FREEING]);
        each_us = timings[CREATING].fastest_us / objects.count;
    }
    return true;
}
