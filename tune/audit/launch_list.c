#include "tune/audit/launch_list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/sort.h"
#include "core/temp.h"

enum {
    A_COPY = MAX_TRACED_KERNELS, /* in place of a kernel's number */
    MAX_WAITING = 2 * REORDER_WINDOW
};

/* A launch or a copy that has not reached its device's timeline yet. */
typedef struct Waiting {
    double start_us;
    float time_us;
    unsigned kernel : 20;
    unsigned device : 12;
} Waiting;

_Static_assert(A_COPY < 1 << 20 && MAX_TRACED_DEVICES <= 1 << 12, "they must fit in Waiting");

/* ---- Finding names and kernels ---- */

static uint32_t hash_bytes(const void *bytes, size_t length, uint64_t hash)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;

    for (const char *at = bytes, *end = at + length; at < end; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, at, end - at < (ptrdiff_t)sizeof word ? (size_t)(end - at) : sizeof word);
        hash = (hash ^ word) * golden_ratio;
        hash ^= hash >> 32;
    }
    return (uint32_t)((hash * golden_ratio) >> 32);
}

typedef bool (*Matches)(const LaunchList *list, size_t place, const void *key);

/* The slot that holds the key's place, or else the empty one that should. */
static uint32_t *find_slot(const LaunchList *list, PlaceIndex *index, uint32_t hash,
                           Matches matches, const void *key)
{
    /* Twice the most entries, so it never fills. Pages that no entry touches cost nothing. */
    const size_t capacity = 1 << 19;

    if (!index->slots)
        *index = (PlaceIndex){temp_array(capacity, sizeof(uint32_t)),
                              temp_array(capacity, sizeof(uint32_t))};

    size_t at = hash % capacity;
    while (index->slots[at] &&
           (index->hashes[at] != hash || !matches(list, index->slots[at] - 1, key)))
        at = (at + 1) % capacity;
    index->hashes[at] = hash;
    return &index->slots[at];
}

static bool name_matches(const LaunchList *list, size_t place, const void *name)
{
    return strcmp(list->names[place], name) == 0;
}

static bool kernel_matches(const LaunchList *list, size_t place, const void *key)
{
    const TracedLaunch *launch = key;
    const TracedKernel *kernel = list->kernels[place];
    return kernel->name == launch->name &&
           memcmp(&kernel->shape, &launch->shape, sizeof kernel->shape) == 0;
}

static bool too_many_kernels(Error *error)
{
    return error_set(error,
                     "it holds over %d different kernels and shapes, or %d MiB of their names; "
                     "trace fewer steps",
                     MAX_TRACED_KERNELS, MAX_NAME_BYTES >> 20);
}

bool launch_list_name(LaunchList *list, const char *name, uint32_t *number, Error *error)
{
    size_t length = strlen(name);
    uint32_t *slot =
        find_slot(list, &list->name_index, hash_bytes(name, length, 0), name_matches, name);
    if (!*slot) {
        list->name_bytes += length;
        if (list->name_count == MAX_TRACED_KERNELS || list->name_bytes > MAX_NAME_BYTES)
            return too_many_kernels(error);
        TEMP_APPEND(list->names, list->name_count) = temp_copy(name);
        *slot = (uint32_t)list->name_count;
    }
    *number = *slot - 1;
    return true;
}

bool launch_list_device(LaunchList *list, const char *key, uint32_t *number, Error *error)
{
    size_t place = list->first_open_device;
    while (place < list->device_count && strcmp(list->devices[place].key, key) != 0)
        place++;

    if (place == MAX_TRACED_DEVICES)
        return error_set(error, "the traces hold over %d devices", MAX_TRACED_DEVICES);
    if (place == list->device_count)
        TEMP_APPEND(list->devices, list->device_count).key = temp_copy(key);
    *number = (uint32_t)place;
    return true;
}

/* ---- Putting launches in order ---- */

static int by_start(const void *a, const void *b)
{
    return ORDER(((const Waiting *)a)->start_us, ((const Waiting *)b)->start_us);
}

/* Hands the earliest `count` to their timelines. */
static void release_waiting(LaunchList *list, size_t count)
{
    Waiting *waiting = list->waiting;
    size_t sorted = 1;
    while (sorted < list->waiting_count && by_start(&waiting[sorted - 1], &waiting[sorted]) <= 0)
        sorted++;
    if (sorted < list->waiting_count)
        qsort(waiting, list->waiting_count, sizeof *waiting, by_start);

    for (const Waiting *at = waiting; at < waiting + count; at++)
        timeline_add(&list->devices[at->device].timeline,
                     (Activity){at->start_us, (double)at->time_us,
                                at->kernel == A_COPY ? NULL : &list->kernels[at->kernel]->alone});

    list->waiting_count -= count;
    memmove(waiting, waiting + count, list->waiting_count * sizeof *waiting);
}

static bool add_waiting(LaunchList *list, uint32_t device, uint32_t kernel, double start_us,
                        double time_us, Error *error)
{
    if (list->waiting_count == MAX_WAITING)
        release_waiting(list, MAX_WAITING - REORDER_WINDOW);

    const Timeline *timeline = &list->devices[device].timeline;
    if (timeline->started && start_us < timeline->last_start_us)
        return error_set(error,
                         "it holds over %d launches, far out of order; sort them by their start, "
                         "or trace fewer steps",
                         MAX_WAITING);

    APPEND(list->waiting, list->waiting_count) =
        (Waiting){start_us, (float)time_us, kernel & 0xFFFFF, device & 0xFFF};
    return true;
}

/* ---- Adding ---- */

/* Some drivers give a launch that they failed to time an end before its start, or none at all. */
static bool is_valid_time(double start_us, double time_us)
{
    const double a_week_us = 6e11;
    const double centuries_us = 1e16;

    return time_us >= 0 && time_us < a_week_us && !(fabs(start_us) > centuries_us);
}

static void add_counters(TracedKernel *kernel, const Counters *more, double weight)
{
    Counters *mean = &kernel->counters;
    Counters none = {(double)NAN, (double)NAN, (double)NAN};
    more = more ? more : &none;
    mean->compute_share += weight * (more->compute_share - mean->compute_share);
    mean->memory_share += weight * (more->memory_share - mean->memory_share);
    mean->clock_mhz += weight * (more->clock_mhz - mean->clock_mhz);
}

bool launch_list_add(LaunchList *list, const TracedLaunch *launch, Error *error)
{
    if (!is_valid_time(launch->start_us, launch->time_us)) {
        list->left_out++;
        return true;
    }

    uint32_t hash = hash_bytes(&launch->shape, sizeof launch->shape, (uint64_t)launch->name << 20);
    uint32_t *slot = find_slot(list, &list->kernel_index, hash, kernel_matches, launch);
    if (!*slot) {
        if (list->kernel_count == MAX_TRACED_KERNELS)
            return too_many_kernels(error);
        TracedKernel *first = temp_array(1, sizeof *first);
        *first = (TracedKernel){.name = launch->name, .shape = launch->shape};
        TEMP_APPEND(list->kernels, list->kernel_count) = first;
        *slot = (uint32_t)list->kernel_count;
    }

    TracedKernel *kernel = list->kernels[*slot - 1];
    kernel->launches++;
    kernel->time_us += launch->time_us;
    add_counters(kernel, launch->counters,
                 kernel->time_us > 0 ? launch->time_us / kernel->time_us : 1);
    list->devices[launch->device].ran_kernels = true;

    if (!isnan(launch->start_us))
        return add_waiting(list, launch->device, *slot - 1, launch->start_us, launch->time_us,
                           error);
    list->ran_alone = true;
    time_bins_add(&kernel->alone, launch->time_us);
    return true;
}

bool launch_list_add_copy(LaunchList *list, uint32_t device, double start_us, double time_us,
                          Error *error)
{
    return isnan(start_us) || !is_valid_time(start_us, time_us) ||
           add_waiting(list, device, A_COPY, start_us, time_us, error);
}

void launch_list_end_source(LaunchList *list)
{
    if (list->waiting_count > 0)
        release_waiting(list, list->waiting_count);
    free(list->waiting);
    list->waiting = NULL;

    for (; list->first_open_device < list->device_count; list->first_open_device++)
        timeline_finish(&list->devices[list->first_open_device].timeline, &list->idleness);
}
