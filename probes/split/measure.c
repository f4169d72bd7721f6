/* Launch each kernel at many global sizes with no local size, and record the one it ran with. */
#include "probes/split/split.h"

#include <math.h>

#include "core/integers.h"
#include "harness/timing/search.h"
#include "probes/split/id_check.h"
#include "probes/split/ids.h"

/* Small enough to draw item by item, and large enough for most drivers to split. */
static const Shape EXAMPLE = {2, {64, 24, 1}};

typedef struct {
    IdChecker *checker;
    Kernel *kernel;
    bool cut_short; /* a size could not be tried */
} GroupAttempt;

static bool attempt_group(void *context, uint64_t size, Error *error)
{
    GroupAttempt *attempt = context;
    SplitLaunch launch = {.global = shape_1d(2 * size), .local = shape_1d(size)};
    uint64_t errors_before = attempt->checker->id_errors;
    if (!id_checker_run(attempt->checker, attempt->kernel, &launch, 1, error))
        return false;

    /* A size that the driver accepts and then runs wrongly does not really launch. */
    bool no_errors = attempt->checker->id_errors == errors_before;
    bool right = no_errors && launch.local.dims;
    attempt->cut_short = attempt->cut_short || (no_errors && !right);
    attempt->checker->id_errors = errors_before;
    return right || size == 1 || error_unsupported(error, "the launch ran with wrong ids");
}

/* NaN if the search met a bound of its own before the driver's. */
static bool find_largest_group(const Lab *lab, GroupAttempt *attempt, double *size, Error *error)
{
    uint64_t reported = lab->info->limits.max_group_size;
    uint64_t largest = 0;
    if (!search_largest(attempt_group, attempt, reported, &largest, error))
        return false;

    *size = attempt->cut_short || largest == search_limit(reported) ? (double)NAN : (double)largest;
    return true;
}

static void record_launches(ProbeResult *result, const SplitVariant *variant,
                            const SplitLaunch *launches, size_t count)
{
    Series *sizes = probe_add_series(result, variant->series_1d);
    Series *shapes = probe_add_series(result, variant->series_shapes);

    for (const SplitLaunch *at = launches; at < launches + count; at++) {
        Shape global = at->global;
        Shape local = at->local;
        double groups = local.dims ? (double)shape_groups(global, local) : (double)NAN;
        double agrees = local.dims && at->suggested.dims ? (double)shape_equal(local, at->suggested)
                                                         : (double)NAN;
        if (global.dims == 1)
            SERIES_ROW(sizes, {"global", shape_side_or_nan(global, 0)},
                       {"local", shape_side_or_nan(local, 0)}, {"groups", groups},
                       {"suggested", shape_side_or_nan(at->suggested, 0)});
        else
            SERIES_ROW(shapes, {"dims", global.dims}, {"global_x", shape_side_or_nan(global, 0)},
                       {"global_y", shape_side_or_nan(global, 1)},
                       {"global_z", shape_side_or_nan(global, 2)},
                       {"local_x", shape_side_or_nan(local, 0)},
                       {"local_y", shape_side_or_nan(local, 1)},
                       {"local_z", shape_side_or_nan(local, 2)}, {"groups", groups},
                       {"as_suggested", agrees});
    }
}

static void record_limits(cJSON *json, const KernelLimits *limits)
{
    json_set_number(json, "max_group_size", (double)limits->max_group_size);
    json_set_number(json, "preferred_multiple", (double)limits->preferred_multiple);
    json_set_number(json, "local_memory_bytes", (double)limits->local_memory_bytes);
    json_set_number(json, "private_memory_bytes", (double)limits->private_memory_bytes);
    json_set_number(json, "registers", count_or_nan(limits->registers));
}

static bool sweep(Lab *lab, IdChecker *checker, Kernel *kernel, const SplitVariant *variant,
                  ProbeResult *result, Error *error)
{
    ShapeList sizes = split_sizes(lab->options, lab->info->type, variant == &SPLIT_VARIANTS[0]);
    SplitLaunch *launches = temp_array(sizes.count, sizeof *launches);
    for (size_t i = 0; i < sizes.count; i++)
        launches[i].global = sizes.shapes[i];

    if (!id_checker_run(checker, kernel, launches, sizes.count, error))
        return false;

    record_launches(result, variant, launches, sizes.count);
    return true;
}

static bool measure_variant(Lab *lab, Program *program, IdChecker *checker,
                            const SplitVariant *variant, ProbeResult *result, Error *error)
{
    cJSON *json =
        json_set(json_get(result->parameters, "kernels"), variant->name, cJSON_CreateObject());

    if (variant->non_uniform) {
        ProgramParams params = {&split_program, "-DNON_UNIFORM", .non_uniform_groups = true};
        program = program_build(lab->device, &params, error);
        if (!program) {
            json_set_text(json, "unsupported", error->message);
            return true;
        }
    }

    Kernel *kernel = kernel_create(program, variant->kernel, error);
    double largest = 0;
    checker->items_checked = 0;
    checker->id_errors = 0;
    if (!kernel || !sweep(lab, checker, kernel, variant, result, error) ||
        !find_largest_group(lab, &(GroupAttempt){checker, kernel, false}, &largest, error))
        return error_wrap(error, "the %s kernel", variant->name);

    record_limits(json, &kernel->limits);
    json_set_number(json, "largest_launched", largest);
    json_set_number(json, "items_checked", (double)checker->items_checked);
    json_set_number(json, "id_errors", (double)checker->id_errors);
    return true;
}

static bool record_example(Lab *lab, Program *program, ProbeResult *result, Error *error)
{
    ItemIds *ids = ids_record(program, lab->queue, &(IdsLaunch){.global = EXAMPLE}, error);
    if (!ids)
        return false;

    Series *series = probe_add_series(result, "example");
    const ItemIds *item = ids;
    for (uint64_t y = 0; y < EXAMPLE.size[1]; y++) {
        for (uint64_t x = 0; x < EXAMPLE.size[0]; x++, item++)
            SERIES_ROW(series, {"x", (double)x}, {"y", (double)y}, {"group_x", item->group[0]},
                       {"group_y", item->group[1]});
    }
    return true;
}

/* The most one-item groups that may be queued at a time. A CPU has no watchdog to limit that. */
static uint64_t max_load(const Lab *lab, WorstCase worst)
{
    const double watchdog_us = 100e3;
    /* However slow the device, these sizes are needed to find its rule. */
    const double least = 1 << 17;

    if (lab->info->type == DEVICE_CPU)
        return MAX_CHECKED_ITEMS;

    double groups = (double)worst.items * watchdog_us / worst.round_us;
    return (uint64_t)fmin(fmax(groups, least), MAX_CHECKED_ITEMS);
}

bool split_measure(Lab *lab, ProbeResult *result, Error *error)
{
    json_set_text(result->parameters, "chosen_by",
                  lab->info->features.chooses_local_size ? "driver" : "occupancy_api");
    probe_result_set_parameter(result, "device_max_group_size",
                               (double)lab->info->limits.max_group_size);
    json_set(result->parameters, "kernels", cJSON_CreateObject());

    IdChecker checker;
    WorstCase worst = {0};
    Program *program =
        program_build(lab->device, &(ProgramParams){.source = &split_program}, error);
    if (!program || !split_time_worst_case(lab, &worst, error) ||
        !id_checker_init(&checker, program, lab->queue, max_load(lab, worst), error))
        return false;

    const ShapeList *asked = &lab->options->sizes;
    for (size_t i = 0; i < asked->count; i++)
        checker.counted_up_to = max_u64(checker.counted_up_to, shape_items(asked->shapes[i]));

    bool ids_right = true;
    for (size_t i = 0; i < SPLIT_VARIANT_COUNT; i++) {
        if (!measure_variant(lab, program, &checker, &SPLIT_VARIANTS[i], result, error))
            return false;
        ids_right = ids_right && checker.id_errors == 0;
    }

    /* With wrong ids there is nothing worth drawing or timing; analysis reports them. */
    if (!ids_right)
        return true;

    /* The splits and the checked ids stand, whatever becomes of these last launches. */
    if (!record_example(lab, program, result, error))
        json_set_text(result->parameters, "example_error", error->message);
    if (!split_time_slowdowns(lab, worst, result, error))
        json_set_text(result->parameters, "timing_error", error->message);
    return true;
}
