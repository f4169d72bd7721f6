#include "probes/split/split.h"

#include "core/temp.h"
#include "core/text.h"
#include "core/vocabulary.h"
#include "probes/split/series.h"
#include "report/plots/figure.h"

const SplitVariant SPLIT_VARIANTS[SPLIT_VARIANT_COUNT] = {
    {"light", "split_light", "sizes_1d", "shapes", "rule", false},
    {"heavy", "split_heavy", "sizes_1d_heavy", "shapes_heavy", "rule_heavy", false},
    {"barrier", "split_barrier", "sizes_1d_barrier", "shapes_barrier", "rule_barrier", false},
    {"non_uniform", "split_light", "sizes_1d_non_uniform", "shapes_non_uniform", "rule_non_uniform",
     true},
};

static const char *slowdown_surprise(const ProbeResult *result)
{
    const double notable = 2;

    const Finding *worst = probe_result_finding(result, "worst_slowdown");
    if (split_is_suggested(result) || !(worst->estimate.low >= notable))
        return NULL;
    return temp_format(
        TERMS("Given no local size, awkward sizes run up to %.0f× slower: pad them."),
        worst->estimate.value);
}

static const char *misses_surprise(const ProbeResult *result)
{
    double up_to = json_number(result->model, "up_to");
    return up_to > 0 ? temp_format(
                           TERMS("The driver changes its choice of local size past %s work-items."),
                           phrase_number(up_to))
                     : NULL;
}

static const char *id_errors_surprise(const ProbeResult *result)
{
    return probe_result_value(result, "id_errors") > 0
               ? TERMS("Some work-items got wrong ids, ran twice or never ran.")
               : NULL;
}

static const FindingSpec FINDINGS[] = {
    {"rule", KIND_TEXT, NULL, BETTER_NONE, .label = "Local size when none is given",
     .meaning = "How the driver chooses a local size for a light kernel, in words",
     .subject = "The local size when none is given", .headline = true, .has_terms = true},
    {"rule_misses", KIND_COUNT, "sizes", BETTER_LOWER,
     .label = "Sizes where the rule does not hold",
     .meaning = "Swept sizes past the rule's bound that it would get wrong; 0 if it needs no bound",
     .subject = "The number of sizes where the rule does not hold",
     .sentence = "The rule fails at {} of the sizes tried", .value_pattern = "{} size{s}",
     .surprise = misses_surprise},
    {"rule_heavy", KIND_TEXT, NULL, BETTER_NONE, .label = "Rule for a kernel with many registers",
     .meaning = "The same, for a kernel that needs many registers",
     .subject = "The rule for a kernel with many registers", .has_terms = true},
    {"rule_barrier", KIND_TEXT, NULL, BETTER_NONE,
     .label = "Rule for a kernel with a barrier and local memory",
     .meaning = "The same, for a kernel with a barrier and local memory",
     .subject = "The rule for a kernel with a barrier and local memory", .has_terms = true},
    {"rule_non_uniform", KIND_TEXT, NULL, BETTER_NONE, .label = "Rule for non-uniform work-groups",
     .meaning = "The same, where the last work-group may be smaller (OpenCL 2.0)",
     .subject = "The rule for non-uniform work-groups", .has_terms = true},
    {"id_errors", KIND_COUNT, "items", BETTER_LOWER, .label = "Work-items with wrong ids",
     .meaning = "Work-items that were missing, repeated or had wrong ids; any fails the probe",
     .subject = "The number of work-items with wrong ids",
     .sentence = "The check of ids found {} work-item{s} missing, repeated or wrong",
     .surprise = id_errors_surprise},
    {"suggestion_misses", KIND_COUNT, "sizes", BETTER_LOWER,
     .label = "Sizes not split as the driver suggests",
     .meaning = "Sizes at which `cl_khr_suggested_local_work_size` differs from the real split",
     .subject = "The number of sizes not split as the driver suggests",
     .sentence =
         "The local size that the driver suggests differs from the one that it uses at {} size{s}",
     .counts_mismatches = true},
    {"largest_local_size", KIND_COUNT, "items", BETTER_HIGHER, .label = "Largest work-group",
     .meaning = "The largest explicit group that launches and runs right, beside the kernel's "
                "reported maximum",
     .subject = "The largest local size that a light kernel runs with",
     .sentence = "A light kernel runs with a local size of up to {}",
     .value_pattern = "{} work-item{s}"},
    {"worst_slowdown", KIND_RATIO, "x", BETTER_LOWER, .label = "Worst slowdown with no local size",
     .meaning = "The most that a chosen local size slowed a launch, against padding it",
     .subject = "The worst slowdown against a padded launch",
     .sentence = "The most awkward global size takes {} as long as when it is padded",
     .surprise = slowdown_surprise, .headline = true},
    {0},
};

static const char SIZES[] = "global,local,groups,suggested";
static const char SHAPES[] =
    "dims,global_x,global_y,global_z,local_x,local_y,local_z,groups,as_suggested";

static const SeriesSpec SERIES[] = {
    {"sizes_1d", SIZES,
     "1D launches of the light kernel. `suggested` is the driver's suggestion, if it makes one; "
     "`local` is null for a launch too large to run."},
    {"shapes", SHAPES,
     "2D and 3D launches of the light kernel. `as_suggested` is 1 where the split is the suggested "
     "one."},
    {"sizes_1d_heavy", SIZES, "1D launches of the heavy kernel."},
    {"shapes_heavy", SHAPES, "2D and 3D launches of the heavy kernel."},
    {"sizes_1d_barrier", SIZES, "1D launches of the kernel with a barrier and local memory."},
    {"shapes_barrier", SHAPES, "2D and 3D launches of the kernel with a barrier and local memory."},
    {"sizes_1d_non_uniform", SIZES,
     "1D launches of the light kernel with non-uniform groups allowed."},
    {"shapes_non_uniform", SHAPES,
     "2D and 3D launches of the light kernel with non-uniform groups allowed."},
    {"example", "x,y,group_x,group_y", "The group of every item of one 2D launch."},
    {"price",
     "global,local,time_us,low_us,high_us,padded_local,padded_us,padded_low_us,padded_high_us",
     "The FMA kernel as split, and padded to the explicit local size `padded_local`."},
    {0},
};

static void read_splits(const ProbeResult *result, const char *series, SplitList *list)
{
    for (const SplitVariant *at = SPLIT_VARIANTS; at < SPLIT_VARIANTS + SPLIT_VARIANT_COUNT; at++) {
        if (text_equal(series, at->series_1d) || text_equal(series, at->series_shapes))
            split_list_read(list, probe_result_stored_series(result, series));
    }
}

extern const Figure split_figures[];

const Probe split_probe = {
    .name = "split",
    .question = "What does the driver do when no local size is given?",
    .heading = "Splitting",
    .report_question = "How is a launch split into work-groups?",
    .method = "The split probe launches thousands of global sizes with no local size given, and "
              "checks the ids of every work-item. It fits a rule to some of the sizes, tests it on "
              "the rest, and times the most awkward ones.",
    .method_version = 1,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = split_figures,
    .programs = {{&split_program, .with_builtins = false}},
    .measure = split_measure,
    .analyse = split_analyse,
    .migrate = split_migrate,
    .read_splits = read_splits,
};
