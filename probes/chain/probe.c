#include "harness/timing/variants.h"
#include "probes/chain/chain.h"
#include "report/plots/figure.h"

const char *const LINK_NAMES[LINK_COUNT] = {
    [LINK_IN_ORDER] = "in_order",
    [LINK_COPY] = "with_copy",
    [LINK_HOST_WAIT] = "host_wait",
    [LINK_EVENTS] = "across_queues",
    [LINK_GRAPH] = "graph",
    [LINK_QUEUED] = "queued",
    [LINK_DEPENDENT] = "dependent_launch",
    [LINK_FROM_DEVICE] = "from_device",
};

static const FindingSpec FINDINGS[] = {
    {"round_trip", KIND_TIME, "us", BETTER_LOWER, .label = "Launch and synchronise",
     .remark = "one empty kernel", .meaning = "The time to launch an empty kernel and wait for it",
     .subject = "The time to launch a kernel and wait for it",
     .sentence = "Launching a kernel and waiting for it takes {}", .host_paced = true,
     .headline = true, .summary = SUMMARY_COSTS},
    /* A round trip and a step, each of which is compared already. */
    {"two_kernels", KIND_TIME, "us", BETTER_NONE, .label = "Two dependent kernels",
     .meaning =
         "`(a + b) * a` in two kernels on one queue, from the first launch to the end of the wait",
     .subject = "The time of two dependent kernels",
     .sentence = "Two dependent kernels take {} from the first launch to the end of the wait",
     .host_paced = true},
    {"in_order", KIND_TIME, "us", BETTER_LOWER, .label = "Kernel to kernel, as the host launches",
     .meaning = "The time that each further kernel adds to a chain on one in-order queue",
     .subject = "The cost of each kernel in a chain (a step) on an in-order queue",
     .threshold = 0.45, .host_paced = true, .headline = true},
    /* This and across_queues make two driver calls a step. On a shared host they move by more than
       half between runs, so they have no better direction. */
    {"with_copy", KIND_TIME, "us", BETTER_NONE, .label = "Kernel to kernel, with a copy",
     .meaning = "A step whose input is first copied to another buffer on the device",
     .subject = "The cost of a step with a buffer copy", .host_paced = true},
    {"host_wait", KIND_TIME, "us", BETTER_LOWER, .label = "Kernel to kernel, host waits",
     .meaning = "A step when the host waits for each kernel before it launches the next",
     .subject = "The cost of a step that the host waits for", .host_paced = true},
    {"across_queues", KIND_TIME, "us", BETTER_NONE, .label = "Kernel to kernel, across queues",
     .meaning = "A step when kernels alternate between two queues, linked by events",
     .subject = "The cost of a step from one queue to another", .host_paced = true},
    {"graph", KIND_TIME, "us", BETTER_LOWER, .label = "Kernel to kernel, in a graph",
     .meaning = "A step of a CUDA graph; unsupported on OpenCL",
     .subject = "The cost of a step in a graph", .summary = SUMMARY_COSTS},
    {"queued", KIND_TIME, "us", BETTER_LOWER, .label = "Kernel to kernel, in a queue",
     .remark = "when launched in advance",
     .meaning = "A step that was queued while the device was busy: the device's own cost, whatever "
                "the host's speed",
     .subject = "The cost of a step that is queued ahead", .threshold = 0.25, .headline = true,
     .summary = SUMMARY_COSTS},
    {"dependent_launch", KIND_TIME, "us", BETTER_LOWER,
     .label = "Kernel to kernel, dependent launch",
     .meaning = "The same with CUDA's programmatic dependent launch, from Hopper on",
     .subject = "The cost of a step with programmatic dependent launch", .threshold = 0.25},
    {"from_device", KIND_TIME, "us", BETTER_LOWER,
     .label = "Kernel to kernel, launched on the device",
     .meaning = "A step that a kernel launches (CUDA's dynamic parallelism); unsupported on OpenCL",
     .subject = "The cost of a step launched from the device"},
    {0},
};

static const SeriesSpec SERIES[] = {
    {"round_trip", "steps," TIMING_COLUMNS, "One empty launch and the wait for it."},
    {"in_order", "steps," TIMING_COLUMNS, "Time for a whole chain, on one in-order queue."},
    {"with_copy", "steps," TIMING_COLUMNS,
     "Time for a whole chain, with a device copy between steps."},
    {"host_wait", "steps," TIMING_COLUMNS,
     "Time for a whole chain, with a host wait between steps."},
    {"across_queues", "steps," TIMING_COLUMNS,
     "Time for a whole chain, on two queues in turn, linked by events."},
    {"graph", "steps," TIMING_COLUMNS, "Time for a whole chain, as a CUDA graph."},
    {"queued", "steps," TIMING_COLUMNS,
     "Time for a long kernel, of the same length in each row, and a chain queued behind it."},
    {"dependent_launch", "steps," TIMING_COLUMNS, "The same, with programmatic dependent launch."},
    {"from_device", "steps," TIMING_COLUMNS, "Time for a whole chain, launched by a kernel."},
    {0},
};

extern const Figure chain_figures[];
extern const struct ProgramSource chain_program;

const Probe chain_probe = {
    .name = "chain",
    .question = "What does it cost to feed one kernel's output to the next?",
    .heading = "Chains",
    .report_question = "What does it cost to feed one kernel's output to the next?",
    .method = "The chain probe times chains of small dependent kernels, linked in each way that "
              "the device offers, and checks their result. The cost of a step leaves out the first "
              "launch and the last wait.",
    .method_version = 1,
    /* Loading CUDA's device runtime adds two compute units to a green context. */
    .alters_device = true,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = chain_figures,
    .programs = {{&chain_program, .with_builtins = false}},
    .measure = chain_measure,
    .analyse = chain_analyse,
};
