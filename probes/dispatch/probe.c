#include "probes/dispatch/dispatch.h"
#include "report/plots/figure.h"

static const FindingSpec FINDINGS[] = {
    {"groups_per_us", KIND_RATE, "groups/us", BETTER_HIGHER, .label = "Work-group start rate",
     .remark = "with an empty kernel",
     .meaning =
         "Empty work-groups that the whole device starts in a microsecond, at the fastest size",
     .subject = "The rate at which work-groups start", .value_pattern = "{} per µs",
     .sentence = "The device starts up to {} work-groups per µs", .headline = true,
     .summary = SUMMARY_THROUGHPUT},
    {"largest_groups_per_us", KIND_RATE, "groups/us", BETTER_HIGHER,
     .label = "Start rate, largest work-groups",
     .meaning = "The same, at the largest power of two that launches, for a kernel that only tests "
                "its group id",
     .subject = "The rate at which the largest work-groups start", .value_pattern = "{} per µs"},
    {"break_even_fmas", KIND_RATIO, "FMAs", BETTER_NONE, .label = "Least work worth a work-group",
     .meaning = "The FMAs, over all its work-items, that take as long as starting a work-group",
     .subject = "The least work that is worth a work-group",
     .sentence = "A work-group with less work than {} FMAs takes longer to start than to compute",
     .value_pattern = "{} FMAs", .headline = true},
    {0},
};

static const char COLUMNS[] = "group_size,local_bytes,fmas,groups,time_us,low_us,high_us";

static const SeriesSpec SERIES[] = {
    {"by_group_size", COLUMNS,
     "Launches of `groups` empty work-groups of each size, launch overhead taken out."},
    {"by_local_memory", COLUMNS, "The same, with `local_bytes` of local memory in each."},
    {"by_work", COLUMNS, "The same, with `fmas` FMAs in each, counted over all its work-items."},
    {0},
};

extern const Figure dispatch_figures[];
extern const struct ProgramSource dispatch_program;

const Probe dispatch_probe = {
    .name = "dispatch",
    .question = "How fast does the device start work-groups?",
    .heading = "Dispatch",
    .report_question = "How fast are work-groups started, and how much work is worth one?",
    .method =
        "The dispatch probe times launches of very many work-groups that do nothing, by their "
        "size and their local memory. It then gives them more and more arithmetic, to find "
        "how much takes as long as their start.",
    .method_version = 1,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = dispatch_figures,
    .programs = {{&dispatch_program, .with_builtins = false}},
    .measure = dispatch_measure,
    .analyse = dispatch_analyse,
};
