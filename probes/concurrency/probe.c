#include "probes/concurrency/concurrency.h"

#include <stdlib.h>

#include "core/text.h"
#include "report/plots/figure.h"

const char *const QUEUEING_NAMES[QUEUEING_COUNT] = {"in_order", "out_of_order", "queue_each"};
const char *const PAIR_WAY_NAMES[PAIR_WAY_COUNT] = {"sequential", "two_queues", "branching",
                                                    "fused"};

Series *concurrency_add_series(ProbeResult *result, const char *prefix, const char *name,
                               const char *columns)
{
    char *full_name = text_format("%s_%s", prefix, name);
    Series *series = probe_result_add_series(result, full_name, columns);
    free(full_name);
    return series;
}

const Series *concurrency_series(const ProbeResult *result, const char *prefix, const char *name)
{
    char *full_name = text_format("%s_%s", prefix, name);
    const Series *series = probe_result_series(result, full_name);
    free(full_name);
    return series;
}

static const FindingSpec FINDINGS[] = {
    {"max_kernels", KIND_COUNT, "kernels", BETTER_HIGHER, .label = "Kernels that run at once",
     .meaning = "The most kernels alive at once, on a queue (CUDA: a stream) each",
     .subject = "The number of kernels that run at once",
     .sentence = "With a queue each, up to {} kernel{s} can run at once", .headline = true,
     .summary = SUMMARY_CHIP},
    {"in_order_kernels", KIND_COUNT, "kernels", BETTER_NONE,
     .label = "Kernels at once on an in-order queue",
     .meaning = "The same on one in-order queue; 1 unless the driver overlaps its kernels",
     .subject = "The number of kernels at once on an in-order queue",
     .sentence = "An in-order queue runs {} kernel{s} at a time"},
    {"out_of_order_kernels", KIND_COUNT, "kernels", BETTER_HIGHER,
     .label = "Kernels at once on an out-of-order queue",
     .meaning = "The same on one out-of-order queue; unsupported on CUDA",
     .subject = "The number of kernels at once on an out-of-order queue",
     .sentence = "An out-of-order queue runs {} kernel{s} at a time"},
    {"out_of_order_overlaps", KIND_TEXT, NULL, BETTER_NONE,
     .label = "Whether an out-of-order queue overlaps kernels",
     .meaning = "`yes` if two kernels ever met on that queue, `no` if its count is 1",
     .subject = "Whether an out-of-order queue overlaps kernels"},
    /* These two take a microsecond or less, and follow the host's caches more than the device. */
    {"kernel_create", KIND_TIME, "us", BETTER_NONE, .label = "Time to create a kernel object",
     .meaning = "The time to create a kernel object",
     .subject = "The time to create a kernel object",
     .sentence = "Creating a kernel object takes {}", .host_paced = true},
    {"kernel_free", KIND_TIME, "us", BETTER_NONE, .label = "Time to free a kernel object",
     .meaning = "The time to free a kernel object", .subject = "The time to free a kernel object",
     .sentence = "Freeing a kernel object takes {}", .host_paced = true},
    {"pair_winner", KIND_TEXT, NULL, BETTER_NONE, .label = "Fastest way to a sum and a difference",
     .meaning = "The fastest ways to a sum and a difference, by array size",
     .subject = "The fastest way to a sum and a difference"},
    {"pair_two_queues", KIND_TEXT, NULL, BETTER_NONE,
     .label = "Faster of one queue and two for that pair",
     .meaning =
         "The same between `sequential` and `two_queues` alone, for kernels that cannot be merged",
     .subject = "The faster of one queue and two for that pair"},
    {"pair_crossovers", KIND_TEXT, NULL, BETTER_NONE,
     .label = "Sizes at which the fastest way changes",
     .meaning = "Each place at which one way overtakes another, or `none`",
     .subject = "The sizes at which the fastest way changes"},
    {0},
};

static const SeriesSpec SERIES[] = {
    {"count_in_order", "kernels,patience,peak,time_us",
     "Trials on one in-order queue: `peak` kernels were alive at once when each waited up to "
     "`patience` turns."},
    {"timeline_in_order", "kernel,start_ticket,end_ticket,start_us,end_us",
     "The start and end of each kernel of one trial on one in-order queue. Times are null without "
     "a device clock."},
    {"time_in_order", "kernels,time_us,low_us,high_us",
     "Time for kernels of `hold_us` each, on one in-order queue. Absent with --quick."},
    {"count_out_of_order", "kernels,patience,peak,time_us",
     "Trials on one out-of-order queue: `peak` kernels were alive at once when each waited up to "
     "`patience` turns."},
    {"timeline_out_of_order", "kernel,start_ticket,end_ticket,start_us,end_us",
     "The start and end of each kernel of one trial on one out-of-order queue. Times are null "
     "without a device clock."},
    {"time_out_of_order", "kernels,time_us,low_us,high_us",
     "Time for kernels of `hold_us` each, on one out-of-order queue. Absent with --quick."},
    {"count_queue_each", "kernels,patience,peak,time_us",
     "Trials on a queue each: `peak` kernels were alive at once when each waited up to `patience` "
     "turns."},
    {"timeline_queue_each", "kernel,start_ticket,end_ticket,start_us,end_us",
     "The start and end of each kernel of one trial on a queue each. Times are null without a "
     "device clock."},
    {"time_queue_each", "kernels,time_us,low_us,high_us",
     "Time for kernels of `hold_us` each, on a queue each. Absent with --quick."},
    {"kernel_create", "objects,time_us,low_us,high_us", "Time to create this many kernel objects."},
    {"kernel_free", "objects,time_us,low_us,high_us", "Time to free them."},
    {"pair_sequential", "items,time_us,low_us,high_us",
     "Time for the sum and the difference of two arrays, one after the other."},
    {"pair_two_queues", "items,time_us,low_us,high_us",
     "Time for the sum and the difference of two arrays, on two queues."},
    {"pair_branching", "items,time_us,low_us,high_us",
     "Time for the sum and the difference of two arrays, in one kernel that branches on the group "
     "id."},
    {"pair_fused", "items,time_us,low_us,high_us",
     "Time for the sum and the difference of two arrays, in one fused kernel."},
    {0},
};

extern const Figure concurrency_figures[];

const Probe concurrency_probe = {
    .name = "concurrency",
    .question = "Do kernels overlap, and when does that pay?",
    .heading = "Concurrency",
    .report_question = "Do kernels overlap?",
    .method = "The concurrency probe has kernels count themselves in and out, on one queue and on "
              "many. It also times a sum and a difference of two arrays as one kernel and as two.",
    .method_version = 1,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = concurrency_figures,
    .measure = concurrency_measure,
    .analyse = concurrency_analyse,
};
