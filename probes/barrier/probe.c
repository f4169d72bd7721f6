#include "probes/barrier/barrier.h"
#include "report/plots/figure.h"

const char *const BARRIER_NAMES[] = {
    [BARRIER_RELAUNCH] = "relaunch",
    [BARRIER_ATOMIC] = "atomic",
    [BARRIER_COOPERATIVE] = "cooperative",
};

static const char *plain_control(const ProbeResult *result)
{
    (void)result;
    return "fails, as it should";
}

static const char *cooperative_surprise(const ProbeResult *result)
{
    bool overfills = probe_result_parameter(result, "cooperative_overfills") > 0;
    return overfills ? "The driver accepts cooperative launches too large to pass their barrier."
                     : NULL;
}

static const FindingSpec FINDINGS[] = {
    {"relaunch", KIND_TIME, "us", BETTER_LOWER, .label = "Grid barrier, by relaunching",
     .meaning = "Time per step with one launch for each step on an in-order queue, at one "
                "work-group per compute unit",
     .subject = "The cost of a barrier by launching again", .threshold = 0.45, .host_paced = true,
     .headline = true},
    {"atomic", KIND_TIME, "us", BETTER_LOWER, .label = "Grid barrier, with atomics",
     .remark = "a work-group per compute unit",
     .meaning = "The same when one work-item of each work-group adds to a counter and polls it",
     .subject = "The cost of a barrier on an atomic counter", .headline = true,
     .summary = SUMMARY_COSTS},
    {"cooperative", KIND_TIME, "us", BETTER_LOWER, .label = "Grid barrier, cooperative",
     .remark = "grid.sync()",
     .meaning = "The same with `this_grid().sync()` in a cooperative launch (CUDA)",
     .subject = "The cost of a cooperative launch's barrier", .summary = SUMMARY_COSTS},
    {"max_safe_groups", KIND_COUNT, "groups", BETTER_HIGHER,
     .label = "Largest grid, atomic barrier",
     .meaning = "The most work-groups that pass the atomic barrier",
     .subject = "The number of work-groups that an atomic barrier can hold",
     .sentence = "An atomic barrier holds up to {} work-group{s}"},
    {"one_too_many", KIND_TEXT, NULL, BETTER_NONE, .label = "One work-group more",
     .meaning = "How the atomic barrier ends in a grid of one work-group more",
     .subject = "An atomic barrier with one work-group too many"},
    {"max_cooperative_groups", KIND_COUNT, "groups", BETTER_HIGHER,
     .label = "Largest grid, cooperative launch",
     .meaning =
         "The most work-groups that the driver accepts in a cooperative launch, and that all start",
     .subject = "The number of work-groups that a cooperative launch takes",
     .sentence = "A cooperative launch takes up to {} work-group{s}",
     .surprise = cooperative_surprise},
    {"without_barrier", KIND_TEXT, NULL, BETTER_NONE, .label = "Control: same kernel, no barrier",
     .meaning = "What the same kernel gives without the barrier; it should be wrong",
     .subject = "The control with no barrier",
     .sentence = "Control: the same kernel without the barrier {}", .plain_value = plain_control},
    {0},
};

static const char COST_COLUMNS[] =
    "groups,time_us,low_us,high_us,update_us,steps,short_run_us,give_ups,wrong_answers";

static const SeriesSpec SERIES[] = {
    {"checks", "groups,barrier,gave_up,arrived,wrong_cells,time_us",
     "Single runs at the largest safe grid and at one group more, with the atomic barrier "
     "(`barrier` 1) or none. `arrived` counts over all steps before a give-up."},
    {"relaunch", COST_COLUMNS,
     "Time per step with a launch for each step. `update_us` is a step with no barrier. "
     "`steps` are the long run's further steps, and `short_run_us` includes the launch overhead. "
     "Runs that count as `give_ups` or `wrong_answers` were not timed."},
    {"atomic", COST_COLUMNS,
     "The same with an atomic barrier. Times are null where it kept giving up or gave a wrong "
     "answer."},
    {"cooperative", COST_COLUMNS, "The same with the grid barrier of a cooperative launch."},
    {0},
};

extern const Figure barrier_figures[];
extern const struct ProgramSource barrier_program;

const Probe barrier_probe = {
    .name = "barrier",
    .question = "What does it cost to synchronise the whole grid?",
    .heading = "Barriers",
    .report_question = "What does a barrier across all work-groups cost?",
    .method = "The barrier probe synchronises a whole launch in each way that the device offers, "
              "and checks the result. The findings' times are per barrier, with one work-group on "
              "each compute unit.",
    .method_version = 1,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = barrier_figures,
    .programs = {{&barrier_program, .with_builtins = true}},
    .measure = barrier_measure,
    .analyse = barrier_analyse,
};
