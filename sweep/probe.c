#include "report/plots/figure.h"
#include "sweep/sweep.h"

static const FindingSpec FINDINGS[] = {
    {"kernel", KIND_TEXT, NULL, BETTER_NONE, .label = "Kernel",
     .meaning = "The name of the kernel that was swept", .subject = "The kernel"},
    {"best_local_", KIND_TEXT, NULL, BETTER_NONE, .label = "Best local size for a global size of ",
     .meaning = "The fastest local size", .subject = "The best local size for a global size of ",
     .headline = true},
    {"caution_", KIND_TEXT, NULL, BETTER_NONE, .label = "A caution for a global size of ",
     .meaning = "Why the best local size may not be safe to use",
     .subject = "A caution for a global size of ", .headline = true},
    {"best_time_", KIND_TIME, "ns/item", BETTER_LOWER, .label = "Best time for a global size of ",
     .meaning = "The time per work-item in the best local size",
     .subject = "The best time for a global size of "},
    {"driver_time_", KIND_TIME, "ns/item", BETTER_LOWER,
     .label = "Time with no local size given for a global size of ",
     .meaning = "The time per work-item when the driver chooses the local size",
     .subject = "The time with no local size given for a global size of "},
    {"gain_", KIND_RATIO, "x", BETTER_NONE,
     .label = "Gain from the best local size for a global size of ",
     .meaning = "The time with the driver's choice, over the best time",
     .subject = "The gain from the best local size for a global size of ", .headline = true},
    {"cause_", KIND_TEXT, NULL, BETTER_NONE,
     .label = "What explains the times for a global size of ",
     .meaning = "Why the size is slow, if it is",
     .subject = "What explains the times for a global size of "},
    {0},
};

static const SeriesSpec SERIES[] = {
    {"sizes",
     "dims,global_x,global_y,global_z,driver_x,driver_y,driver_z,driver_us,driver_low_us,driver_"
     "high_us,overhead_us,overhead_low_us,overhead_high_us,refused,skipped,resident,same_output",
     "A row for each global size: the driver's local size and its time, the launch overhead taken "
     "out of all times, the shapes that were refused or skipped, the resident groups of the best "
     "shape, and whether that shape left the same buffers as the first launch."},
    {"shapes", "size,local_x,local_y,local_z,time_us,low_us,high_us,finalist,reported_per_unit",
     "A row for each local shape at the row `size` of `sizes`. A finalist was timed beside the "
     "driver's choice; `reported_per_unit` is the occupancy API's count of resident groups."},
    {0},
};

extern const Figure sweep_figures[];

const Probe sweep_probe = {
    .name = "sweep",
    .question = "Which local size suits this kernel?",
    .heading = "A kernel of your own",
    .report_question = "Which local size suits this kernel?",
    .method = "The sweep times the kernel at each global size, with many local sizes and with none "
              "given.",
    .method_version = 1,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = sweep_figures,
    .analyse = sweep_analyse,
};
