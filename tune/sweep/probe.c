#include "report/plots/figure.h"
#include "tune/sweep/result/swept.h"
#include "tune/sweep/sweep.h"

/* One kernel's time on the device's clock repeats to about 1%. */
#define TIME_THRESHOLD 0.03

static const FindingSpec FINDINGS[] = {
    {"kernel", KIND_TEXT, NULL, BETTER_NONE, .label = "Kernel",
     .meaning = "The name of the kernel that was swept", .subject = "The kernel"},
    {"best_local_", KIND_TEXT, NULL, BETTER_NONE, .label = "Best local size for a global size of ",
     .meaning = "The fastest local size", .subject = "The best local size for a global size of ",
     .headline = true},
    {"best_parameters_", KIND_TEXT, NULL, BETTER_NONE, .label = "Best macros for a global size of ",
     .meaning =
         "The macros of the fastest launch, as in `TILE=16 ROWS=4`; only where there are any",
     .subject = "The best macros for a global size of ", .headline = true},
    {"checked_", KIND_TEXT, NULL, BETTER_NONE, .label = "Check for a global size of ",
     .meaning = "What the outputs were checked against: `reference`, `agreement` or `unverified`",
     .subject = "The check of the outputs for a global size of ", .headline = true},
    {"wrong_", KIND_COUNT, "launches", BETTER_NONE, .label = "Wrong launches for a global size of ",
     .meaning = "Launches that left other values, or wrote outside a buffer; none can be the best",
     .subject = "The number of wrong launches for a global size of "},
    {"unproven_", KIND_COUNT, "launches", BETTER_NONE,
     .label = "Unproven launches for a global size of ",
     .meaning = "Launches that differ from the reference in a way that may be harmless, and so "
                "cannot be the best; only where there are any",
     .subject = "The number of unproven launches for a global size of "},
    {"failed_", KIND_COUNT, "launches", BETTER_NONE,
     .label = "Failed launches for a global size of ",
     .meaning =
         "Launches that crashed, hung, got an error or did not build; only where there are any",
     .subject = "The number of failed launches for a global size of "},
    {"caution_", KIND_TEXT, NULL, BETTER_NONE, .label = "A caution for a global size of ",
     .meaning = "Why no launch is known to be right; only where there is no winner",
     .subject = "A caution for a global size of ", .headline = true},
    {"best_time_", KIND_TIME, "ns/item", BETTER_LOWER, .label = "Best time for a global size of ",
     .meaning = "The time per work-item in the best local size",
     .subject = "The best time for a global size of ", .threshold = TIME_THRESHOLD},
    {"driver_time_", KIND_TIME, "ns/item", BETTER_LOWER,
     .label = "Time with no local size given for a global size of ",
     .meaning = "The time per work-item when the driver chooses the local size",
     .subject = "The time with no local size given for a global size of ",
     .threshold = TIME_THRESHOLD},
    {"gain_", KIND_RATIO, "x", BETTER_NONE,
     .label = "Gain from the best local size for a global size of ",
     .meaning = "The time of the `--reference` launch, or else of an OpenCL driver's choice, over "
                "the best time",
     .subject = "The gain from the best local size for a global size of ", .headline = true},
    {"bandwidth_", KIND_RATE, "GB/s", BETTER_HIGHER, .label = "Bandwidth for a global size of ",
     .meaning = "`--bytes` over the best time", .subject = "The bandwidth for a global size of ",
     .threshold = TIME_THRESHOLD},
    {"flops_", KIND_RATE, "GFLOP/s", BETTER_HIGHER, .label = "Arithmetic for a global size of ",
     .meaning = "`--flops` over the best time",
     .subject = "The rate of arithmetic for a global size of ", .threshold = TIME_THRESHOLD},
    {"cause_", KIND_TEXT, NULL, BETTER_NONE,
     .label = "What explains the times for a global size of ",
     .meaning = "What limits the size on this device",
     .subject = "What explains the times for a global size of ", .has_terms = true},
    {0},
};

static const SeriesSpec SERIES[] = {
    {"sizes",
     "dims,global_x,global_y,global_z,driver_x,driver_y,driver_z,driver_us,driver_low_us,"
     "driver_high_us,overhead_us,overhead_low_us,overhead_high_us,refused,skipped,resident,"
     "same_output,grid_dims,checked,driver_verdict,restored,changed_words,with_registers,"
     "most_items,dispatch_us,bytes,flops,driver_set,hint,hint_argument,cluster_x,cluster_y,cluster_"
     "z,"
     "cluster_declared,cooperative,own_local_bytes",
     "A row for each global size: the driver's local size, time and verdict (as in `rejected`; 0 "
     "untried, 1 passed, 2 refused), the launch overhead taken out of all times, and the launches "
     "that were refused or skipped. `checked` is 0 by a reference, 1 by agreement, and else "
     "unverified: 2 outputs differ, 3 one launch alone, 4 no output, 5 outputs vary from run to "
     "run, 7 infinite or NaN, 8 constant. `hint` is the option that might make launches agree in "
     "`hint_argument`: 1 to 5 `--compare` by sum, maximum, minimum, sorted or not at all, 6 "
     "`--tolerance`. "
     "`restored` has a bit for each of the first 48 "
     "arguments that was restored before a timed launch. The rest is of the best launch: its "
     "resident groups, whether they allow for its registers, a light kernel's resident items, the "
     "time of as many empty groups, `--bytes` and `--flops`, its clusters, whether it is "
     "cooperative, and the local memory that it declares."},
    {"shapes",
     "size,local_x,local_y,local_z,time_us,low_us,high_us,finalist,reported_per_unit,grid_x,grid_y,"
     "grid_z,macros,registers,local_bytes,padded_x,padded_y,padded_z,is_reference,set",
     "A row for each launch that was timed at the row `size` of `sizes`. A finalist has an "
     "interval "
     "from the last rounds; `reported_per_unit` is the occupancy API's count of resident groups; "
     "the grid is before padding; `macros` is an index into the parameter of that name. Launches "
     "with one `set` agree with each other."},
    {"rejected",
     "size,local_x,local_y,local_z,grid_x,grid_y,grid_z,macros,verdict,argument,element,found,"
     "expected,padded_x,padded_y,padded_z,is_reference,on_simple_input,compared_by",
     "A row for each launch that has no time. Its `verdict` is 3 for a wrong output, with the "
     "first element that differs; 4 and 5 for a write past the end or before the start of "
     "`argument`; 6 for a crash, 7 a hang, 8 the driver's error, 9 a failed build and 10 a "
     "difference that may be harmless. `compared_by` is 0 for values in place, 1 to 3 for their "
     "sum, maximum or minimum, and 4 for sorted values."},
    {"local_arguments", "size,argument,bytes",
     "A row for each `local:` argument of the best launch at the row `size` of `sizes`."},
    {0},
};

extern const Figure sweep_figures[];

const Probe sweep_probe = {
    .name = "sweep",
    .question = "Which local size suits this kernel?",
    .heading = "A kernel of your own",
    .report_question = "Which local size suits this kernel?",
    .method = "The sweep launches the kernel at each global size, with many local sizes and with "
              "none given. It checks the output of each launch, and times those that are right.",
    .method_version = 3,
    .analyses_earlier_methods = true,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = sweep_figures,
    .analyse = sweep_analyse,
};
