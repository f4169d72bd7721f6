#include "probes/multi/multi.h"
#include "report/plots/figure.h"

const char *const DRIVE_NAMES[DRIVE_COUNT] = {
    [DRIVE_ONE_THREAD] = "one_thread", [DRIVE_THREADS] = "threads",
    [DRIVE_CONTEXTS] = "contexts",     [DRIVE_SUB_BUFFERS] = "sub_buffers",
    [DRIVE_ONE_BUFFER] = "one_buffer", [DRIVE_HOST_WAIT] = "host_wait",
    [DRIVE_EVENTS] = "events",
};

static const FindingSpec FINDINGS[] = {
    {"speedup", KIND_RATIO, NULL, BETTER_HIGHER,
     .label = "Speedup of the devices together, driven by one host thread",
     .meaning = "One host thread queues work on all, and then waits for each. Each has its own "
                "queue and buffer, in one context where the platform allows",
     .subject = "The speedup of the devices together, driven by one host thread", .headline = true},
    {"speedup_threads", KIND_RATIO, NULL, BETTER_HIGHER,
     .label = "Speedup with a host thread for each device",
     .meaning = "A host thread for each device",
     .subject = "The speedup with a host thread for each device"},
    {"speedup_contexts", KIND_RATIO, NULL, BETTER_NONE,
     .label = "Speedup with a context for each device",
     .meaning = "A context for each, where they could share one",
     .subject = "The speedup with a context for each device"},
    {"speedup_sub_buffers", KIND_RATIO, NULL, BETTER_NONE,
     .label = "Speedup with sub-buffers of one buffer", .meaning = "Sub-buffers of one buffer",
     .subject = "The speedup with sub-buffers of one buffer"},
    {"speedup_one_buffer", KIND_RATIO, NULL, BETTER_NONE,
     .label = "Speedup with one writable buffer for all",
     .meaning = "One writable buffer given to all",
     .subject = "The speedup with one writable buffer for all"},
    {"speedup_host_wait", KIND_RATIO, NULL, BETTER_NONE,
     .label = "Speedup when the host waits after each launch",
     .meaning = "The host waits after each launch, inside its loop over the devices",
     .subject = "The speedup when the host waits after each launch"},
    {"speedup_events", KIND_RATIO, NULL, BETTER_NONE,
     .label = "Speedup with events between the devices",
     .meaning = "An event in place of that wait: each device's second launch, on another queue, "
                "depends on its first",
     .subject = "The speedup with events between the devices"},
    {"devices", KIND_COUNT, NULL, BETTER_NONE, .label = "Devices that were run together",
     .meaning = "How many took part", .subject = "The number of devices that were run together"},
    {"serialised_by", KIND_TEXT, NULL, BETTER_NONE, .label = "What makes the devices take turns",
     .meaning = "What makes them take turns", .subject = "What makes the devices take turns"},
    {"peer_access", KIND_TEXT, NULL, BETTER_NONE, .label = "Access to each other's memory",
     .meaning = "Between how many CUDA devices the driver says that memory can be reached. It is "
                "not measured",
     .subject = "Access to each other's memory"},
    {0},
};

static const SeriesSpec SERIES[] = {
    {"jobs", "member,items,rounds",
     "The work of each launch. `member` counts in the parameter `members`."},
    {"alone", "member,time_us,low_us,high_us", "Time for each member's job alone."},
    {"one_thread", "devices,time_us,low_us,high_us",
     "Time for all jobs together, from one host thread."},
    {"threads", "devices,time_us,low_us,high_us",
     "Time for all jobs together, from a thread for each device."},
    {"contexts", "devices,time_us,low_us,high_us",
     "Time for all jobs together, in a context for each device, where they could share one."},
    {"sub_buffers", "devices,time_us,low_us,high_us",
     "Time for all jobs together, in sub-buffers of one buffer."},
    {"one_buffer", "devices,time_us,low_us,high_us",
     "Time for all jobs together, in one writable buffer."},
    {"host_wait", "devices,time_us,low_us,high_us",
     "Time for all jobs together, with a host wait after each launch."},
    {"events", "devices,time_us,low_us,high_us",
     "Time for all jobs together, with each job's launches linked by an event."},
    {"peers", "from,to,reported",
     "Whether the driver says that one member can reach another's memory (1) or not (0)."},
    {0},
};

extern const Figure multi_figures[];

const Probe multi_probe = {
    .name = "multi",
    .question = "Do several devices really work at once?",
    .heading = "Several devices",
    .report_question = "Do devices work at the same time?",
    .method = "The multi probe gives each device work of equal length, and times them alone and "
              "together. The speedup is the sum of the times alone over the time together.",
    .method_version = 1,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = multi_figures,
    .measure_set = multi_measure,
    .analyse = multi_analyse,
};
