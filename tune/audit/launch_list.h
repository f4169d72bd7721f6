/* A program's launches, summed by kernel and shape. Every reader fills one through the functions
 * here, and the audit sees nothing else. Its memory does not grow with the number of launches. */
#pragma once

#include "tune/audit/launch.h"
#include "tune/audit/timeline.h"

enum {
    MAX_TRACED_KERNELS = 200000,
    MAX_TRACED_DEVICES = 1024,
    MAX_NAME_BYTES = 32 << 20, /* of all names together */

    /* Launches may come in any order, if none is more than this many places late. */
    REORDER_WINDOW = 1 << 20
};

/* The launches of one kernel in one shape. */
typedef struct {
    uint32_t name;
    LaunchShape shape;
    double launches;
    double time_us;
    TimeBins alone;    /* the launches that had the device to themselves */
    Counters counters; /* means, weighted by time */
} TracedKernel;

typedef struct {
    char *key;
    TracedModel model; /* for the reader to fill */
    bool ran_kernels;
    Timeline timeline;
} TracedDevice;

/* A hash table of places in an array. */
typedef struct {
    uint32_t *slots; /* a place plus 1, or 0 if empty */
    uint32_t *hashes;
} PlaceIndex;

/* Starts as {0}, and is temporary (see temp.h), with all its texts. */
typedef struct {
    char **names; /* as the source spells them, not yet clean */
    size_t name_count;
    TracedKernel **kernels;
    size_t kernel_count;
    TracedDevice *devices;
    size_t device_count;

    Idleness idleness; /* summed over the devices */
    bool ran_alone;    /* a source had no timeline, since its profiler ran each kernel alone */
    size_t left_out;   /* launches to which the source gives no valid time */

    const struct Recording *recording; /* that the launches are from, or NULL */
    bool was_held_up;                  /* recording lengthened the gaps between launches */
    const char *source_note;           /* sentences for the audit's notes; may be NULL */

    size_t first_open_device; /* the devices from here on are those of the present source */

    /* The rest is the list's own. */
    size_t name_bytes;
    PlaceIndex name_index;
    PlaceIndex kernel_index;
    struct Waiting *waiting;
    size_t waiting_count;
} LaunchList;

/* Both give the same number for the same text, and fail past the limits above. A device's key is
 * whatever tells it from the others in this source. */
bool launch_list_name(LaunchList *list, const char *name, uint32_t *number, Error *error);
bool launch_list_device(LaunchList *list, const char *key, uint32_t *number, Error *error);

bool launch_list_add(LaunchList *list, const TracedLaunch *launch, Error *error);

/* A copy or a fill, during which the device is not idle. */
bool launch_list_add_copy(LaunchList *list, uint32_t device, double start_us, double time_us,
                          Error *error);

/* Completes the sums, and is due even after a failure. Launches that are added afterwards are on
 * other devices and another clock. */
void launch_list_end_source(LaunchList *list);
