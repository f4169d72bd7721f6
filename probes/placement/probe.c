#include "probes/placement/placement.h"
#include "report/plots/figure.h"

static const FindingSpec FINDINGS[] = {
    {"units_seen", KIND_COUNT, "units", BETTER_HIGHER, .label = "Compute units by id",
     .meaning = "The distinct compute unit ids that work-groups reported",
     .subject = "The number of compute units that ran work-groups",
     .sentence = "Work-groups ran on {} compute unit{s}", .headline = true},
    {"balance", KIND_RATIO, NULL, BETTER_NONE, .label = "Load balance",
     .meaning = "The busiest compute unit's work-groups under an even spread, over those that it "
                "ran; 1 is even",
     .subject = "The load balance between compute units", .value_pattern = "{%} (100% is even)"},
    {"first_wave", KIND_TEXT, NULL, BETTER_NONE, .label = "Start of a long launch",
     .meaning = "How many compute units the first N work-groups of a launch of several waves land "
                "on, where N is the number of "
                "compute units",
     .subject = "The start of a launch of several waves"},
    {"single_wave_units", KIND_COUNT, "units", BETTER_NONE,
     .label = "Reached by one work-group each",
     .meaning = "How many compute units a launch of exactly N work-groups lands on, as a "
                "persistent kernel's does",
     .subject = "The number of compute units that a launch of one work-group for each reaches",
     .sentence = "A launch of one work-group for each compute unit reaches {} of them",
     .value_pattern = "{} compute unit{s}"},
    {"dispatch_order", KIND_TEXT, NULL, BETTER_NONE, .label = "Dispatch order",
     .meaning = "Whether work-groups start by rising id, by falling id, in runs of consecutive "
                "ids, or otherwise",
     .subject = "The order in which work-groups start", .has_terms = true},
    {"cluster_sets", KIND_TEXT, NULL, BETTER_NONE, .label = "Sets that a cluster can span",
     .meaning = "The sets of compute units that a cluster stays within, by cluster size: `2x18 + "
                "8` is two sets of 18 and one of 8",
     .subject = "The sets of compute units that clusters stay within",
     .plain_value = placement_plain_cluster_sets},
    {"cluster_units", KIND_TEXT, NULL, BETTER_NONE, .label = "Compute units open to clusters",
     .meaning = "The compute units that clusters of each size ever run on",
     .subject = "The compute units that clusters use", .surprise = placement_cluster_surprise},
    {"cluster_units_at_once", KIND_TEXT, NULL, BETTER_NONE,
     .label = "Compute units that clusters fill",
     .meaning =
         "The compute units in use together when each work-group of a cluster needs a whole one",
     .subject = "The compute units that clusters use at once"},
    {0},
};

static const SeriesSpec SERIES[] = {
    {"timeline", "group,unit,start_us,end_us,start_ticket,end_ticket",
     "Each group of one launch. `unit` and the times are null where a kernel cannot read them; "
     "starts and ends draw their tickets from one counter."},
    {"units", "launch,unit,groups",
     "The groups that each unit ran in each launch. The last launch is the timeline's."},
    {"single_wave", "launch,unit,groups", "The same for launches of one group for each unit."},
    {"clusters", "cluster_size,quiet_launches,units_at_once,groups_at_once",
     "For each cluster size, the last launches in a row that showed nothing new, the units in "
     "use at once when each group needs a whole one, and the resident groups of 32 items."},
    {"cluster_units", "cluster_size,unit,set",
     "Each unit that clusters of a size ran on. `set` is the lowest id among the units that they "
     "join it to."},
    {0},
};

extern const Figure placement_figures[];
extern const struct ProgramSource placement_program;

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
    .programs = {{&placement_program, .with_builtins = true}},
    .measure = placement_measure,
    .analyse = placement_analyse,
};
