#include "probes/concurrency/concurrency.h"

#include "core/temp.h"
#include "core/text.h"
#include "core/vocabulary.h"
#include "harness/timing/variants.h"
#include "report/plots/figure.h"

const char *const QUEUEING_NAMES[QUEUEING_COUNT] = {"in_order", "out_of_order", "queue_each"};
const char *const PAIR_WAY_NAMES[PAIR_WAY_COUNT] = {"sequential", "two_queues", "branching",
                                                    "fused"};

Series *concurrency_add_series(ProbeResult *result, const char *prefix, const char *name)
{
    return probe_add_series(result, temp_format("%s_%s", prefix, name));
}

const Series *concurrency_series(const ProbeResult *result, const char *prefix, const char *name)
{
    return probe_result_series(result, temp_format("%s_%s", prefix, name));
}

static const char *no_overlap(const ProbeResult *result)
{
    bool overlaps = text_equal(probe_result_finding(result, "out_of_order_overlaps")->text, "yes");
    return overlaps ? NULL : TERMS("An out-of-order queue still runs only one kernel at a time");
}

static const FindingSpec FINDINGS[] = {
    {"max_kernels", KIND_COUNT, "kernels", BETTER_HIGHER, .label = "Max concurrent kernels",
     .remark = "with a queue each",
     .meaning = "The most kernels that run at once, each on its own queue",
     .subject = "The number of kernels that run at once",
     .sentence = "With a queue each, up to {} kernel{s} can run at once", .headline = true,
     .summary = SUMMARY_CHIP},
    {"in_order_kernels", KIND_COUNT, "kernels", BETTER_NONE,
     .label = "Kernels at once, in-order queue",
     .meaning = "The most that run at once on one in-order queue; normally 1",
     .subject = "The number of kernels at once on an in-order queue",
     .sentence = "An in-order queue runs {} kernel{s} at a time"},
    {"out_of_order_kernels", KIND_COUNT, "kernels", BETTER_HIGHER,
     .label = "Kernels at once, out-of-order queue",
     .meaning = "The most that run at once on one out-of-order queue; OpenCL only",
     .subject = "The number of kernels at once on an out-of-order queue",
     .sentence = "An out-of-order queue runs {} kernel{s} at a time"},
    {"out_of_order_overlaps", KIND_TEXT, NULL, BETTER_NONE,
     .label = "Out-of-order queue overlaps kernels",
     .meaning = "`yes` if two kernels ran at once on that queue; `no` if they take turns, with a "
                "buffer in common and without",
     .subject = "Whether an out-of-order queue overlaps kernels", .surprise = no_overlap},
    {"priority_levels", KIND_COUNT, "levels", BETTER_NONE, .label = "Queue priorities",
     .meaning = "Priorities of which each overtakes the one below: CUDA's stream priorities, or "
                "`cl_khr_priority_hints`",
     .subject = "The number of queue priorities", .sentence = "Queues have {} priority level{s}"},
    {"wait_same_priority", KIND_TIME, "us", BETTER_NONE, .label = "Wait behind a 2 ms kernel",
     .meaning = "How long a small kernel on another queue waits behind a kernel of 2 ms that fills "
                "the device",
     .subject = "The wait of a small kernel behind a long one",
     .sentence = "Behind a kernel of 2 ms, a small one on another queue waits {}"},
    {"wait_high_priority", KIND_TIME, "us", BETTER_NONE, .label = "The same wait, at high priority",
     .meaning = "The same, when the small kernel's queue has the highest priority",
     .subject = "The wait of a small kernel of high priority",
     .sentence = "At the highest priority, it waits {}"},
    /* These two take a microsecond or less, and follow the host's caches more than the device. */
    {"kernel_create", KIND_TIME, "us", BETTER_NONE, .label = "Create a kernel object",
     .meaning = "Host time to create one kernel object from a built program",
     .subject = "The time to create a kernel object",
     .sentence = "Creating a kernel object takes {}", .host_paced = true},
    {"kernel_free", KIND_TIME, "us", BETTER_NONE, .label = "Free a kernel object",
     .meaning = "Host time to free one kernel object",
     .subject = "The time to free a kernel object", .sentence = "Freeing a kernel object takes {}",
     .host_paced = true},
    {"pair_winner", KIND_TEXT, NULL, BETTER_NONE, .label = "Fastest way to run a + b and a - b",
     .meaning = "The fastest way to compute the sum and the difference of two arrays, by size",
     .subject = "The fastest way to compute both a + b and a - b"},
    {"pair_two_queues", KIND_TEXT, NULL, BETTER_NONE,
     .label = "The same two kernels: one queue or two",
     .meaning = "Whether two kernels that cannot be merged are faster on one queue or two",
     .subject = "The faster way if the two kernels cannot be merged"},
    {"pair_crossovers", KIND_TEXT, NULL, BETTER_NONE,
     .label = "Sizes where the fastest way changes",
     .meaning = "Each array size at which one way overtakes another, or `none`",
     .subject = "The sizes at which the fastest way changes"},
    {0},
};

#define TRIAL_COLUMNS "kernels,patience,peak,time_us"
#define PRIORITY_COLUMNS "long_priority,small_priority," TIMING_COLUMNS
#define TIMELINE_COLUMNS "kernel,start_ticket,end_ticket,start_us,end_us"

static const SeriesSpec SERIES[] = {
    {"count_in_order", TRIAL_COLUMNS,
     "Trials on one in-order queue: `peak` kernels ran at once when each waited for up to "
     "`patience` loop iterations."},
    {"timeline_in_order", TIMELINE_COLUMNS,
     "The start and end of each kernel of one trial on one in-order queue. Times are null without "
     "a device clock."},
    {"time_in_order", "kernels," TIMING_COLUMNS,
     "Time for kernels of `hold_us` each, on one in-order queue. Absent with --quick."},
    {"count_out_of_order", TRIAL_COLUMNS, "Trials on one out-of-order queue."},
    {"timeline_out_of_order", TIMELINE_COLUMNS, "One trial's kernels on one out-of-order queue."},
    {"time_out_of_order", "kernels," TIMING_COLUMNS, "Kernels timed on one out-of-order queue."},
    {"count_queue_each", TRIAL_COLUMNS, "Trials with a queue for each kernel."},
    {"timeline_queue_each", TIMELINE_COLUMNS, "One trial's kernels, with a queue for each."},
    {"time_queue_each", "kernels," TIMING_COLUMNS, "Kernels timed with a queue for each."},
    {"separate_buffers", "kernels,fastest_us",
     "Time for one kernel, and for two with a buffer each, on one out-of-order queue."},
    {"priority_waits", PRIORITY_COLUMNS,
     "Time from a small kernel's launch to its end, behind a long one. Priorities rise from 1; 0 "
     "is the default, and null leaves that kernel out. With no small kernel, the time is the long "
     "one's."},
    {"priority_steps", PRIORITY_COLUMNS,
     "The same behind a shorter kernel: at one priority, and then for each step up."},
    {"kernel_create", "objects," TIMING_COLUMNS, "Time to create this many kernel objects."},
    {"kernel_free", "objects," TIMING_COLUMNS, "Time to free them."},
    {"pair_sequential", "items," TIMING_COLUMNS,
     "Time for the sum and the difference of two arrays, one after the other."},
    {"pair_two_queues", "items," TIMING_COLUMNS,
     "Time for the sum and the difference of two arrays, on two queues."},
    {"pair_branching", "items," TIMING_COLUMNS,
     "Time for the sum and the difference of two arrays, in one kernel that branches on the group "
     "id."},
    {"pair_fused", "items," TIMING_COLUMNS,
     "Time for the sum and the difference of two arrays, in one fused kernel."},
    {0},
};

extern const Figure concurrency_figures[];
extern const struct ProgramSource concurrency_program;
extern const struct ProgramSource concurrency_pair_program;

const Probe concurrency_probe = {
    .name = "concurrency",
    .question = "Do kernels overlap, and when does that pay?",
    .heading = "Concurrency",
    .report_question = "Do kernels overlap?",
    .method = "The concurrency probe has kernels count themselves in and out, on one queue and on "
              "many. It also times a small kernel behind a long one, by queue priority, and a sum "
              "and a difference of two arrays as one kernel and as two.",
    .method_version = 1,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = concurrency_figures,
    .programs = {{&concurrency_program, .with_builtins = true},
                 {&concurrency_pair_program, .with_builtins = false}},
    .measure = concurrency_measure,
    .analyse = concurrency_analyse,
};
