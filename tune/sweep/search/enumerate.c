#include "tune/sweep/search/enumerate.h"

#include <math.h>
#include <stdlib.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "core/temp.h"
#include "tune/sweep/search/shapes.h"

/* Shapes for one tuning at one size; and candidates at all sizes together, which keeps a result
 * under RESULT_MAX_BYTES. */
static const size_t MAX_SHAPES[] = {
    [EFFORT_QUICK] = 48, [EFFORT_DEFAULT] = 400, [EFFORT_THOROUGH] = 10000};
static const size_t MAX_ROWS = 120000;

static size_t max_candidates(const Candidates *candidates)
{
    return min_u64(MAX_CANDIDATES, MAX_ROWS / candidates->job->globals.count);
}

typedef struct {
    Candidates *candidates;
    size_t tuning;
} Tuning;

/* False also for a condition that cannot be worked out. */
static bool is_allowed(void *context, Shape local)
{
    const Tuning *tuning = context;
    Candidates *candidates = tuning->candidates;
    const Space *space = &candidates->job->space;

    Variables variables;
    Error error;
    bool allowed = false;
    if (space_bind(space, tuning->tuning, candidates->global, local, &variables, &error) &&
        space_allows(space, &variables, &allowed, &error))
        return allowed;
    candidates->why_unfit = error;
    return false;
}

/* Every legal shape. A grid that follows the local size rules none out, so round ones are taken. */
static ShapeList legal_shapes(Tuning *tuning, const Variables *variables, uint64_t multiple)
{
    const uint64_t round_side = 8192;

    Candidates *candidates = tuning->candidates;
    const SweepJob *job = candidates->job;
    ShapeSearch search = {
        .limits = &candidates->device->limits,
        .multiple = multiple,
        .pad = job->pad || launches_are_non_uniform(candidates->job, candidates->device),
        .every_side = job->pad && candidates->effort == EFFORT_THOROUGH,
        .max_count = min_u64(MAX_SHAPES[candidates->effort], max_candidates(candidates)),
        .is_allowed = is_allowed,
        .context = tuning,
    };

    Error error;
    if (!space_grid(&job->space, variables, &search.global, &error)) {
        uint32_t dims = sweep_job_dims(job);
        search.global =
            (Shape){dims, {round_side, dims > 1 ? round_side : 1, dims > 2 ? round_side : 1}};
        search.pad = true;
    }

    size_t left_out = 0;
    ShapeList shapes = shapes_to_try(&search, &left_out);
    candidates->left_out += left_out;
    return shapes;
}

/* The variant that a tuning has whatever the shape, if it is worth building before the shapes are
 * known: it may require one. */
static Variant *shapeless_variant(const Candidates *candidates, const Variables *variables)
{
    const Space *space = &candidates->job->space;
    if (macros_need_local(variables) || (space->local_count > 0 && space_tunings(space) > 1))
        return NULL;

    size_t index = variants_find(candidates->variants, macros_text(variables));
    return candidates->variants->all[index];
}

static ShapeList shapes_of(Tuning *tuning, const Variables *variables)
{
    Candidates *candidates = tuning->candidates;
    const Space *space = &candidates->job->space;
    const Variant *variant = shapeless_variant(candidates, variables);

    ShapeList shapes = {0};
    if (variant && variant->needs->local.dims) {
        TEMP_APPEND(shapes.shapes, shapes.count) = variant->needs->local;
        return shapes;
    }

    if (space->local_count == 0)
        return legal_shapes(tuning, variables,
                            variant && variant->kernel ? variant->kernel->limits.preferred_multiple
                                                       : candidates->usual_multiple);

    for (size_t i = 0; i < space->local_count; i++) {
        Shape local;
        if (shape_spec_value(&space->locals[i], variables, &local, &candidates->why_unfit))
            TEMP_APPEND(shapes.shapes, shapes.count) = local;
    }
    shape_list_sort(&shapes);
    return shapes;
}

static bool list_tuning(Tuning *tuning, const Variables *variables, Error *error)
{
    Candidates *candidates = tuning->candidates;
    const Space *space = &candidates->job->space;
    ShapeList shapes = shapes_of(tuning, variables);

    for (size_t i = 0; i < shapes.count && candidates->variants->count <= MAX_BUILDS; i++) {
        Candidate candidate;
        if (!is_allowed(tuning, shapes.shapes[i]))
            continue;
        if (candidate_make(candidates, tuning->tuning, shapes.shapes[i], &candidate,
                           &candidates->why_unfit)) {
            candidate.entry.always_timed = space->local_count > 0 && space_tunings(space) == 1;
            APPEND(candidates->all, candidates->count) = candidate;
        } else {
            candidates->unfit++;
        }
    }

    if (candidates->variants->count > MAX_BUILDS)
        return error_unsupported(
            error, "the macros need over %d builds; narrow the search with --where or --local",
            MAX_BUILDS);
    return candidates->count <= max_candidates(candidates) ||
           error_unsupported(
               error,
               "there are over %zu launches to try; narrow the search with --where or --local",
               max_candidates(candidates));
}

/* Lists the candidates of every tuning, or only marks the variants that may require a shape. */
static bool visit_tunings(Candidates *candidates, bool lists, Error *error)
{
    const Space *space = &candidates->job->space;
    for (Tuning tuning = {candidates, 0}; tuning.tuning < space_tunings(space); tuning.tuning++) {
        Variables variables;
        if (!is_allowed(&tuning, (Shape){0}) ||
            !space_bind(space, tuning.tuning, candidates->global, (Shape){0}, &variables, error))
            continue;

        Variant *variant = shapeless_variant(candidates, &variables);
        if (variant)
            variant->wanted = true;
        if (lists && !list_tuning(&tuning, &variables, error))
            return false;
    }
    return true;
}

bool candidates_check_limits(Candidates empty, Error *error)
{
    /* These variants are only counted. */
    Variants *variants = empty.variants;
    Variants unbuilt = {0};
    Candidates listed = empty;
    TempMark mark = temp_mark();
    listed.variants = &unbuilt;
    bool ok = visit_tunings(&listed, true, error);

    /* A kernel that requires its local size has far fewer launches, and one build tells that. */
    if (!ok && unbuilt.count > 0 && unbuilt.count <= MAX_BUILDS) {
        size_t index = variants_find(variants, unbuilt.all[0]->macros);
        Variant *first = variants->all[index];
        Error failure;
        first->wanted = true;
        ok = variants_load(variants, &failure) && first->needs->local.dims;
    }

    free(listed.all);
    variants_free(&unbuilt);
    temp_release(mark);
    return ok;
}

/* Kernels that assume a shape mostly assume a square of a power of two, of about 256 items. */
static int likeliest_first(const void *left, const void *right)
{
    const Candidate *pair[] = {left, right};
    double keys[2][7];
    for (size_t i = 0; i < 2; i++) {
        const uint64_t *side = pair[i]->local.size;
        double bits = log2((double)shape_items(pair[i]->local));
        double *key = keys[i];
        *key++ = bits != floor(bits);
        *key++ = fabs(bits - 8);
        *key++ = fabs(log2((double)side[0] / (double)side[1]));
        *key++ = -(double)side[0];
        *key++ = -(double)side[1];
        *key++ = -(double)side[2];
        *key = (double)pair[i]->tuning;
    }

    for (size_t k = 0; k < COUNT_OF(keys[0]); k++) {
        if (keys[0][k] != keys[1][k])
            return keys[0][k] < keys[1][k] ? -1 : 1;
    }
    return 0;
}

/* Marks those that did not build, and fails if that leaves none. */
static bool mark_failed_builds(Candidates *candidates, Error *error)
{
    size_t built = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        Candidate *candidate = &candidates->all[i];
        if (candidates->variants->all[candidate->variant]->kernel)
            built++;
        else
            candidate->verdict = VERDICT_BUILD_FAILED;
    }
    if (built > 0)
        return true;

    for (size_t i = 0; i < candidates->variants->count; i++) {
        const Variant *variant = candidates->variants->all[i];
        if (variant->tried && !variant->kernel)
            return error_unsupported(error, "%s%s%s", variant->macros, *variant->macros ? ": " : "",
                                     variant->failure.message);
    }
    return error_unsupported(error, "at %s, the kernel cannot be launched in any shape: %s",
                             shape_text(candidates->global).text, candidates->why_unfit.message);
}

bool candidates_enumerate(Candidates *candidates, Error *error)
{
    error_set(&candidates->why_unfit, "--where rules out every one");
    if (!visit_tunings(candidates, false, error) || !variants_load(candidates->variants, error) ||
        !visit_tunings(candidates, true, error) || !variants_load(candidates->variants, error))
        return false;

    if (candidates->count > 1)
        qsort(candidates->all, candidates->count, sizeof *candidates->all, likeliest_first);
    return mark_failed_builds(candidates, error);
}
