#include "harness/timing/variants.h"
#include "probes/multi/multi.h"
#include "report/plots/figure.h"

const char *const MODE_NAMES[MODE_COUNT] = {
    [MODE_ONE_THREAD] = "one_thread", [MODE_THREADS] = "threads",
    [MODE_CONTEXTS] = "contexts",     [MODE_SUB_BUFFERS] = "sub_buffers",
    [MODE_ONE_BUFFER] = "one_buffer", [MODE_HOST_WAIT] = "host_wait",
    [MODE_EVENTS] = "events",
};

static const FindingSpec FINDINGS[] = {
    {"speedup", KIND_RATIO, NULL, BETTER_HIGHER, .label = "Speedup of the devices together",
     .meaning =
         "The sum of the devices' times alone over their time together, from one host thread",
     .subject = "The speedup of the devices together, driven by one host thread", .headline = true},
    {"speedup_threads", KIND_RATIO, NULL, BETTER_HIGHER, .label = "Speedup, a thread each",
     .meaning = "The speedup with a host thread for each device",
     .subject = "The speedup with a host thread for each device"},
    {"speedup_contexts", KIND_RATIO, NULL, BETTER_NONE, .label = "Speedup, a context each",
     .meaning = "The speedup with a context for each device, where they could share one",
     .subject = "The speedup with a context for each device"},
    {"speedup_sub_buffers", KIND_RATIO, NULL, BETTER_NONE, .label = "Speedup, sub-buffers",
     .meaning = "The speedup when each writes a sub-buffer of one buffer",
     .subject = "The speedup with sub-buffers of one buffer"},
    {"speedup_one_buffer", KIND_RATIO, NULL, BETTER_NONE, .label = "Speedup, one buffer",
     .meaning = "The speedup when all write to one buffer",
     .subject = "The speedup with one writable buffer for all"},
    {"speedup_host_wait", KIND_RATIO, NULL, BETTER_NONE, .label = "Speedup, host waits",
     .meaning = "The speedup when the host waits after each launch",
     .subject = "The speedup when the host waits after each launch"},
    {"speedup_events", KIND_RATIO, NULL, BETTER_NONE, .label = "Speedup, events",
     .meaning = "The speedup when each device's second launch waits for an event from its first",
     .subject = "The speedup with events between the devices"},
    {"devices", KIND_COUNT, NULL, BETTER_NONE, .label = "Devices run together",
     .meaning = "The number of devices that took part",
     .subject = "The number of devices that were run together"},
    {"serialised_by", KIND_TEXT, NULL, BETTER_NONE, .label = "Serialised by",
     .meaning = "What makes the devices take turns",
     .subject = "What makes the devices take turns"},
    {"peer_access", KIND_TEXT, NULL, BETTER_NONE, .label = "Peer access",
     .meaning = "Whether the CUDA driver says that the devices can reach each other's memory; not "
                "measured",
     .subject = "Access to each other's memory"},
    {0},
};

static const SeriesSpec SERIES[] = {
    {"jobs", "member,items,rounds",
     "The work of each launch, in rounds of 256 FMAs. `member` counts in the parameter `members`."},
    {"alone", "member," TIMING_COLUMNS, "Time for each member's job alone."},
    {"one_thread", "devices," TIMING_COLUMNS, "Time for all jobs together, from one host thread."},
    {"threads", "devices," TIMING_COLUMNS,
     "Time for all jobs together, from a thread for each device."},
    {"contexts", "devices," TIMING_COLUMNS,
     "Time for all jobs together, in a context for each device, where they could share one."},
    {"sub_buffers", "devices," TIMING_COLUMNS,
     "Time for all jobs together, in sub-buffers of one buffer."},
    {"one_buffer", "devices," TIMING_COLUMNS,
     "Time for all jobs together, in one writable buffer."},
    {"host_wait", "devices," TIMING_COLUMNS,
     "Time for all jobs together, with a host wait after each launch."},
    {"events", "devices," TIMING_COLUMNS,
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
