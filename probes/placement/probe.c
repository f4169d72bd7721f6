#include "probes/placement/placement.h"
#include "report/plots/figure.h"

static const FindingSpec FINDINGS[] = {
    {"units_seen", KIND_COUNT, "units", BETTER_HIGHER,
     .label = "Compute units that ran work-groups", .meaning = "The different unit ids",
     .subject = "The number of compute units that ran work-groups",
     .sentence = "Work-groups ran on {} compute unit{s}", .headline = true},
    {"balance", KIND_RATIO, NULL, BETTER_NONE, .label = "Balance between compute units (1 is even)",
     .meaning = "The groups on the busiest unit if they were dealt evenly, over those that it ran; "
                "1 is even",
     .subject = "The balance between compute units (1 is even)"},
    {"first_wave", KIND_TEXT, NULL, BETTER_NONE, .label = "Start of a launch",
     .meaning = "On how many units the first groups land, of as many groups as there are units",
     .subject = "The start of a launch"},
    {"dispatch_order", KIND_TEXT, NULL, BETTER_NONE, .label = "Order in which work-groups start",
     .meaning = "Whether groups start by rising id, by falling id, in runs of consecutive ids, or "
                "otherwise",
     .subject = "The order in which work-groups start"},
    {"cluster_sets", KIND_TEXT, NULL, BETTER_NONE,
     .label = "Sets of compute units that clusters stay within",
     .meaning = "The sets of units that each cluster size joins: `2x18 + 8` is two sets of 18 and "
                "one of 8",
     .subject = "The sets of compute units that clusters stay within"},
    {"cluster_units", KIND_TEXT, NULL, BETTER_NONE, .label = "Compute units that clusters use",
     .meaning = "The units that each cluster size ever runs on",
     .subject = "The compute units that clusters use"},
    {"cluster_units_at_once", KIND_TEXT, NULL, BETTER_NONE,
     .label = "Compute units that clusters use at once",
     .meaning = "The units that it keeps busy when each group needs a whole one",
     .subject = "The compute units that clusters use at once"},
    {0},
};

static const SeriesSpec SERIES[] = {
    {"timeline", "group,unit,start_us,end_us,start_ticket,end_ticket",
     "Each group of one launch. `unit` and the times are null where a kernel cannot read them; "
     "starts and ends draw their tickets from one counter."},
    {"units", "launch,unit,groups",
     "The groups that each unit ran in each launch. The last launch is the timeline's."},
    {"clusters", "cluster_size,quiet_launches,units_at_once",
     "For each cluster size, the last launches in a row that showed nothing new, and the units in "
     "use at once when each group needs a whole one."},
    {"cluster_units", "cluster_size,unit,set",
     "Each unit that clusters of a size ran on. `set` is the lowest id among the units that they "
     "join it to."},
    {0},
};

extern const Figure placement_figures[];

const Probe placement_probe = {
    .name = "placement",
    .question = "Which unit ran which group, and when?",
    .heading = "Placement",
    .report_question = "Where do work-groups run?",
    .method = "The placement probe has each work-group record when it ran and, where a kernel can "
              "read it, on which compute unit.",
    .method_version = 1,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = placement_figures,
    .measure = placement_measure,
    .analyse = placement_analyse,
};
