#include "tune/record/library/devices.h"

#include <inttypes.h>

static struct {
    uintptr_t handle;
    bool has_origin;
    uint64_t origin_ns; /* times count from here, to stay exact as JSON numbers */
} devices[MAX_RECORDED_DEVICES];

static size_t device_count;

/* Needs the lock. Returns device_count if it is new. */
static size_t number_of(uintptr_t handle)
{
    size_t number = 0;
    while (number < device_count && devices[number].handle != handle)
        number++;
    return number;
}

bool device_find(uintptr_t handle, uint64_t *number)
{
    recorder_lock();
    *number = number_of(handle);
    bool is_known = *number < device_count;
    recorder_unlock();
    return is_known;
}

bool device_add(uintptr_t handle, const DeviceFacts *facts, uint64_t *number)
{
    LongLine line;
    recorder_lock();
    *number = number_of(handle);
    if (*number == MAX_RECORDED_DEVICES) {
        recorder_stop("the program used too many devices", 0);
    } else if (*number == device_count && long_line_start(&line)) {
        devices[device_count++].handle = handle;
        fprintf(line.out, "{\"device\":%" PRIu64, *number);
        long_line_text(&line, "backend", facts->backend);
        long_line_text(&line, "name", facts->name);
        long_line_text(&line, "platform", facts->platform);
        fprintf(line.out, ",\"units\":%" PRIu64 "}", facts->units);
        long_line_log(&line);
    }
    recorder_unlock();
    return recorder_on();
}

void device_log_command(uint64_t device, LaunchedShape *shape, size_t queue, uint64_t start_ns,
                        uint64_t end_ns)
{
    /* Some drivers give times that end before they start, or that are small constants. No clock
     * that counts from a machine's start is under a millisecond. */
    const uint64_t earliest_ns = 1000000;
    if (end_ns < start_ns || start_ns < earliest_ns)
        return;

    recorder_lock();
    if (!devices[device].has_origin)
        devices[device].origin_ns = start_ns;
    devices[device].has_origin = true;
    int64_t since_ns = (int64_t)(start_ns - devices[device].origin_ns);
    if (!shape)
        log_line("{\"copy\":%" PRIu64 ",\"start_ns\":%" PRId64 ",\"time_ns\":%" PRIu64 "}\n",
                 device, since_ns, end_ns - start_ns);
    recorder_unlock();

    if (shape)
        shape_log_ran(shape, queue, since_ns, end_ns - start_ns);
}
