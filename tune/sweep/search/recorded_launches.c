#include "tune/sweep/search/recorded_launches.h"

#include <math.h>
#include <string.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "tune/sweep/job/recorded.h"
#include "tune/sweep/search/shapes.h"

/* Fewer than for a source, since an audit sweeps many kernels. */
static const size_t MAX_SHAPES[] = {
    [EFFORT_QUICK] = 12, [EFFORT_DEFAULT] = 48, [EFFORT_THOROUGH] = 400};

/* The sizes of group that are worth a change of the grid. */
enum {
    LEAST_USUAL_GROUP = 32,
    USUAL_GROUP = 256,
    MOST_USUAL_GROUP = 1024
};

typedef struct {
    Candidates *candidates;
    const Kernel *kernel;
    Shape recorded; /* the local size; with no dimensions if the driver chose */

    /* The kernel's local memory was sized for the recorded group. A larger group may overrun it,
     * which no guard zone would show. */
    bool keeps_within_recorded;

    /* For the launches that are added next. */
    size_t gate; /* as in Candidate */
    uint64_t least_items;
} Search;

static bool is_cubin(const Search *search)
{
    return search->candidates->job->source.language != LANGUAGE_OPENCL;
}

static bool is_allowed(void *context, Shape local)
{
    const Search *search = context;
    for (size_t d = 0; search->keeps_within_recorded && d < local.dims; d++) {
        if (local.size[d] > search->recorded.size[d])
            return false;
    }
    return true;
}

/* Returns 1 plus its index, whether it is new or not; 0 if it cannot be launched. */
static size_t add(Search *search, Shape grid, Shape local)
{
    Candidates *candidates = search->candidates;
    for (size_t i = 0; i < candidates->count; i++) {
        const Candidate *listed = &candidates->all[i];
        if (shape_equal(listed->local, local) && shape_equal(listed->grid, grid))
            return i + 1;
    }

    /* It is made for a grid of its own, and then belongs to the recorded size. */
    Candidates at_grid = *candidates;
    at_grid.global = grid;
    Candidate made;
    if (shape_items(grid) > MAX_SHAPE_ITEMS || !is_allowed(search, local) ||
        !candidate_make(&at_grid, 0, local, &made, &candidates->why_unfit))
        return 0;

    made.gate = search->gate;
    APPEND(candidates->all, candidates->count) = made;
    return candidates->count;
}

/* On a GPU, a group that leaves a sub-group part empty is no gain, and a kernel may hang in it. */
static bool is_worth_trying(void *context, Shape local)
{
    const Search *search = context;
    const DeviceInfo *device = search->candidates->device;
    const KernelLimits *limits = &search->kernel->limits;
    uint64_t items = shape_items(local);
    return is_allowed(context, local) &&
           (device->type != DEVICE_GPU || items % max_u64(limits->preferred_multiple, 1) == 0) &&
           (!is_cubin(search) || items <= limits->max_group_size);
}

static bool is_usual_and_padded(void *context, Shape local)
{
    Shape global = ((const Search *)context)->candidates->global;
    uint64_t items = shape_items(local);
    return is_worth_trying(context, local) && is_power_of_two(items) &&
           items >= LEAST_USUAL_GROUP && items <= MOST_USUAL_GROUP &&
           !shape_equal(shape_padded(global, local), global);
}

static ShapeList list_shapes(Search *search, bool padded)
{
    Candidates *candidates = search->candidates;
    ShapeSearch shapes = {
        .global = candidates->global,
        .limits = &candidates->device->limits,
        .multiple = search->kernel->limits.preferred_multiple,
        .pad = padded,
        .max_count = MAX_SHAPES[candidates->effort],
        .is_allowed = padded ? is_usual_and_padded : is_worth_trying,
        .context = search,
    };

    size_t left_out = 0;
    ShapeList list = shapes_to_try(&shapes, &left_out);
    candidates->left_out += left_out;
    return list;
}

/* A bit for each dimension in which the shape differs from the recorded one. */
static unsigned changed_sides(const Search *search, Shape local)
{
    unsigned sides = 0;
    for (size_t d = 0; d < local.dims; d++)
        sides |= (unsigned)(local.size[d] != search->recorded.size[d]) << d;
    return sides;
}

/* Kernels often assume a power of two, so any such shape is nearer than any other. */
static double distance(const Search *search, Shape local)
{
    double doublings = is_power_of_two(shape_items(local)) ? 0 : MOST_USUAL_GROUP;
    for (size_t d = 0; d < local.dims; d++)
        doublings += fabs(log2((double)local.size[d] / (double)search->recorded.size[d]));
    return doublings;
}

/* Most compiled kernels are written for one size of block, and each wrong launch of theirs may
 * crash the worker. So of the shapes that change these sides, the nearest must be right first. */
static void add_behind_nearest(Search *search, ShapeList shapes, unsigned sides)
{
    const Shape *nearest = NULL;
    for (size_t i = 0; i < shapes.count; i++) {
        if (changed_sides(search, shapes.shapes[i]) == sides &&
            (!nearest || distance(search, shapes.shapes[i]) < distance(search, *nearest)))
            nearest = &shapes.shapes[i];
    }

    Shape global = search->candidates->global;
    search->gate = nearest ? add(search, global, *nearest) : 0;
    for (size_t i = 0; search->gate && i < shapes.count; i++) {
        if (changed_sides(search, shapes.shapes[i]) == sides)
            add(search, global, shapes.shapes[i]);
    }
    search->gate = 0;
}

/* The shape with the least padding shows whether the kernel has a guard, at the least risk. */
static void add_same_items(Search *search)
{
    Candidates *candidates = search->candidates;
    Shape global = candidates->global;
    ShapeList dividing = list_shapes(search, false);
    for (unsigned sides = 1; is_cubin(search) && sides < 1U << global.dims; sides++)
        add_behind_nearest(search, dividing, sides);
    for (size_t i = 0; !is_cubin(search) && i < dividing.count; i++)
        add(search, global, dividing.shapes[i]);
    if (!candidates->job->pad && !launches_are_non_uniform(candidates->job, candidates->device))
        return;

    ShapeList padded = list_shapes(search, true);
    const Shape *least = padded.shapes;
    for (size_t i = 0; i < padded.count; i++) {
        if (shape_items(shape_padded(global, padded.shapes[i])) <
            shape_items(shape_padded(global, *least)))
            least = &padded.shapes[i];
    }
    search->gate = least ? add(search, global, *least) : 0;
    for (size_t i = 0; search->gate && i < padded.count; i++)
        add(search, global, padded.shapes[i]);
    search->gate = 0;
}

/* Starts a kind of other grids with a small one, which the rest depend on. */
static void open_gate(Search *search, Striding strides, uint64_t groups, uint64_t group_size)
{
    Candidates *candidates = search->candidates;
    size_t count = candidates->count;
    search->least_items = strides == STRIDES_SURELY ? 0 : candidates->global.size[0];
    search->gate = 0;
    if (group_size > 0)
        search->gate = add(search, shape_1d(groups * group_size), shape_1d(group_size));
    if (search->gate > count)
        candidates->all[count].is_only_gate = true;
}

static void add_groups(Search *search, uint64_t groups, uint64_t group_size)
{
    size_t added =
        search->gate && groups * group_size >= search->least_items &&
                (!is_cubin(search) || group_size <= search->kernel->limits.max_group_size)
            ? add(search, shape_1d(groups * group_size), shape_1d(group_size))
            : 0;
    if (added)
        search->candidates->all[added - 1].is_only_gate = false;
}

/* A gate that leads to nothing need not run. */
static void close_gate(Search *search)
{
    Candidates *candidates = search->candidates;
    if (search->gate && search->gate == candidates->count &&
        candidates->all[search->gate - 1].is_only_gate)
        candidates->count--;
}

/* For a kernel whose group walks over its share, whatever its size. A smaller group shows that. */
static void add_same_groups(Search *search, uint64_t groups, uint64_t group_size)
{
    open_gate(search, search->candidates->job->group_strides, groups,
              group_size >= 4 ? group_size / 4 : group_size / 2);
    for (uint64_t size = LEAST_USUAL_GROUP; size <= MOST_USUAL_GROUP; size *= 2)
        add_groups(search, groups, size);
    close_gate(search);
}

/* For a grid-stride loop. A grid of so few items that it must do less work otherwise shows that.
 * It still has half of the compute units, so that it does not run for too long. */
static void add_other_groups(Search *search, uint64_t groups, uint64_t group_size)
{
    const uint64_t most_per_unit = 128;

    uint64_t units = max_u64(search->candidates->device->limits.compute_units, 1);
    uint64_t few = max_u64(min_u64(groups, units) / 2, 1);
    open_gate(search, search->candidates->job->grid_strides, few,
              few < groups ? group_size : group_size / 2);

    uint64_t step = search->candidates->effort == EFFORT_QUICK ? 8 : 2;
    for (uint64_t per_unit = 1; per_unit <= most_per_unit; per_unit *= step) {
        add_groups(search, per_unit * units, max_u64(group_size, LEAST_USUAL_GROUP));
        add_groups(search, per_unit * units, USUAL_GROUP);
    }
    close_gate(search);
}

static void add_other_grids(Search *search)
{
    const SweepJob *job = search->candidates->job;
    Shape global = search->candidates->global;
    if (global.dims > 1 || recorded_has_image(&job->arguments))
        return;

    uint64_t group_size =
        search->recorded.dims ? search->recorded.size[0] : min_u64(global.size[0], USUAL_GROUP);
    uint64_t groups = max_u64(global.size[0] / group_size, 1);
    if (job->group_strides != STRIDES_NOT && search->recorded.dims)
        add_same_groups(search, groups, group_size);
    if (job->grid_strides != STRIDES_NOT)
        add_other_groups(search, groups, group_size);
}

bool recorded_launches_enumerate(Candidates *candidates, Error *error)
{
    /* NVIDIA's driver reports a few bytes for a kernel that has none. */
    const uint64_t no_array_bytes = 4;

    Variants *variants = candidates->variants;
    size_t index = variants_find(variants, "");
    Variant *variant = variants->all[index];
    variant->wanted = true;
    if (!variants_load(variants, error))
        return false;
    if (!variant->kernel)
        return error_unsupported(error, "%s", variant->failure.message);

    const SweepJob *job = candidates->job;
    Shape required = variant->needs->local;
    Search search = {candidates, variant->kernel, required.dims ? required : job->reference_local,
                     .gate = 0};
    bool has_local = variant->kernel->limits.local_memory_bytes > no_array_bytes;
    for (size_t i = 0; i < job->arguments.count; i++)
        has_local = has_local || variants->signature.parameters[i].kind == ARG_LOCAL ||
                    (variants->signature.parameters[i].kind == ARG_END &&
                     job->arguments.arguments[i].kind == ARG_LOCAL);
    search.keeps_within_recorded = has_local && search.recorded.dims;

    if (search.recorded.dims) {
        if (!add(&search, candidates->global, search.recorded))
            return error_unsupported(error, "%s", candidates->why_unfit.message);
        candidates->all->is_reference_launch = candidates->all->entry.always_timed = true;
    }

    if (!required.dims && !job->counts_items)
        add_same_items(&search);
    if (!job->counts_items)
        add_other_grids(&search);
    return candidates->count > 0 || error_unsupported(error, "%s", candidates->why_unfit.message);
}

bool recorded_launches_mark_driver(Candidates *candidates, Error *error)
{
    Candidate *last = &candidates->all[candidates->count - 1];
    if (candidates->all->is_reference_launch)
        return true;

    last->is_reference_launch = last->local.dims == 0;
    return last->is_reference_launch ||
           error_unsupported(error, "this driver does not choose a local size for it");
}
