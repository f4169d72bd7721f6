#include "sweep/candidates.h"

#include <math.h>
#include <stdlib.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "core/text.h"
#include "sweep/driver_choice.h"
#include "sweep/shapes.h"

/* Shapes for one tuning at one size; and candidates at all sizes together, which keeps a result
 * under RESULT_MAX_BYTES. */
static const size_t MAX_SHAPES[] = {
    [EFFORT_QUICK] = 48, [EFFORT_DEFAULT] = 400, [EFFORT_THOROUGH] = 10000};
static const size_t MAX_ROWS = 120000;

static const SweepJob *job_of(const Candidates *candidates)
{
    return candidates->variants->job;
}

static size_t max_candidates(const Candidates *candidates)
{
    return min_u64(MAX_CANDIDATES, MAX_ROWS / job_of(candidates)->globals.count);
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
    const Space *space = &job_of(candidates)->space;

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
    const SweepJob *job = job_of(candidates);
    const Lab *lab = candidates->variants->lab;
    ShapeSearch search = {
        .limits = &lab->info->limits,
        .multiple = multiple,
        .pad = job->pad,
        .every_side = job->pad && lab->options->effort == EFFORT_THOROUGH,
        .max_count = min_u64(MAX_SHAPES[lab->options->effort], max_candidates(candidates)),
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
    const Space *space = &job_of(candidates)->space;
    if (macros_need_local(variables) || (space->local_count > 0 && space_tunings(space) > 1))
        return NULL;

    char *macros = macros_text(variables);
    size_t index = variants_find(candidates->variants, macros);
    free(macros);
    return candidates->variants->all[index];
}

static ShapeList shapes_of(Tuning *tuning, const Variables *variables)
{
    Candidates *candidates = tuning->candidates;
    const Space *space = &job_of(candidates)->space;
    const Variant *variant = shapeless_variant(candidates, variables);

    ShapeList shapes = {0};
    if (variant && variant->required_local[0].dims) {
        APPEND(shapes.shapes, shapes.count) = variant->required_local[0];
        return shapes;
    }

    if (space->local_count == 0) {
        const Kernel *kernel = variant && variant->kernel
                                   ? variant->kernel
                                   : candidates->variants->lab->calibration.kernel;
        return legal_shapes(tuning, variables, kernel->limits.preferred_multiple);
    }

    for (size_t i = 0; i < space->local_count; i++) {
        Shape local;
        if (shape_spec_value(&space->locals[i], variables, &local, &candidates->why_unfit))
            APPEND(shapes.shapes, shapes.count) = local;
    }
    shapes_sort(&shapes);
    return shapes;
}

static bool list_tuning(Tuning *tuning, const Variables *variables, Error *error)
{
    Candidates *candidates = tuning->candidates;
    const Space *space = &job_of(candidates)->space;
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
    free(shapes.shapes);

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

/* The first pass only builds what may require a shape, all at once. */
static bool list_all(Candidates *candidates, Error *error)
{
    const Space *space = &job_of(candidates)->space;
    for (int pass = 0; pass < 2; pass++) {
        for (Tuning tuning = {candidates, 0}; tuning.tuning < space_tunings(space);
             tuning.tuning++) {
            Variables variables;
            if (!is_allowed(&tuning, (Shape){0}) ||
                !space_bind(space, tuning.tuning, candidates->global, (Shape){0}, &variables,
                            error))
                continue;

            Variant *variant = shapeless_variant(candidates, &variables);
            if (variant)
                variant->wanted = true;
            if (pass == 1 && !list_tuning(&tuning, &variables, error))
                return false;
        }
        if (!variants_load(candidates->variants, error))
            return false;
    }
    return true;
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

/* The dividing shape that is nearest to 256 items, which every kernel should take. */
static Shape plain_shape(const Candidates *candidates, const Kernel *kernel)
{
    const uint64_t plain_items = 256;

    uint64_t limit = kernel->limits.max_group_size;
    uint64_t room = limit ? min_u64(limit, plain_items) : plain_items;
    Shape local = {candidates->global.dims, {1, 1, 1}};
    for (size_t d = 0; d < local.dims; d++) {
        uint64_t side_limit = candidates->variants->lab->info->limits.max_local_size[d];
        local.size[d] = largest_divisor(candidates->global.size[d],
                                        side_limit ? min_u64(room, side_limit) : room);
        room /= local.size[d];
    }
    return local;
}

/* It comes from the build, or has the macros, of the first candidate that suits. */
static bool choose_reference(Candidates *candidates, Error *error)
{
    const SweepJob *job = job_of(candidates);
    Candidate *reference = &candidates->reference;
    Shape given = job->reference_local;

    const Candidate *base = NULL;
    for (const Candidate *other = candidates->all + candidates->count; other-- > candidates->all;) {
        bool base_suits = base && shape_equal(base->local, given);
        if (other->verdict == VERDICT_UNTRIED && (!base_suits || shape_equal(other->local, given)))
            base = other;
    }
    if (!base || (!given.dims && !job->reference_kernel))
        return true;

    if (job->reference_kernel) {
        const Variant *variant = candidates->variants->all[base->variant];
        Shape local = variant->required_local[1].dims ? variant->required_local[1]
                      : given.dims                    ? given
                                                      : plain_shape(candidates, variant->reference);
        *reference = (Candidate){.tuning = base->tuning,
                                 base->variant,
                                 local,
                                 candidates->global,
                                 .is_reference_kernel = true};
        return true;
    }
    return (candidate_make(candidates, base->tuning, given, reference, error) ||
            error_unsupported(error, "--reference: %s", error->message)) &&
           variants_load(candidates->variants, error);
}

/* Each buffer is as large as any launch needs it. */
static bool create_buffers(Candidates *candidates, Error *error)
{
    const ArgumentList *list = &job_of(candidates)->arguments;
    size_t bytes[MAX_ARGS] = {0};
    Variables *variables = alloc_array(MAX_ARGS, sizeof *variables);

    for (size_t c = 0; c <= candidates->count; c++) {
        const Candidate *candidate =
            c < candidates->count ? &candidates->all[c] : &candidates->reference;
        Variables own;
        if (!candidate->grid.dims || !candidate_variables(candidates, candidate, &own, error))
            continue;

        for (size_t i = 0; i < list->count; i++) {
            Arg arg;
            if (list->arguments[i].kind == ARG_BUFFER &&
                argument_resolve(&list->arguments[i], &own, &arg, NULL, error) &&
                arg.bytes > bytes[i]) {
                bytes[i] = arg.bytes;
                variables[i] = own;
            }
        }
    }

    bool ok = buffers_create(&candidates->buffers, bytes, variables, error);
    free(variables);
    return ok;
}

static bool write_constants(const Candidates *candidates, Error *error)
{
    bool *written = alloc_array(candidates->variants->count, sizeof *written);
    bool ok = true;
    for (size_t c = 0; ok && c <= candidates->count; c++) {
        const Candidate *candidate =
            c < candidates->count ? &candidates->all[c] : &candidates->reference;
        const Variant *variant = candidates->variants->all[candidate->variant];
        if (!candidate->grid.dims || !variant->kernel || written[candidate->variant])
            continue;

        Variables variables;
        written[candidate->variant] = true;
        ok = candidate_variables(candidates, candidate, &variables, error) &&
             variant_write_constants(candidates->variants, variant, &variables, error);
    }
    free(written);
    return ok;
}

/* Marks those that did not build, and fails if that leaves none. */
static bool mark_failed_builds(Candidates *candidates, Error *error)
{
    size_t built = 0;
    for (Candidate *candidate = candidates->all; candidate < candidates->all + candidates->count;
         candidate++) {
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

bool candidates_prepare(Candidates *candidates, Variants *variants, const WordKernels *kernels,
                        Shape global, Error *error)
{
    *candidates = (Candidates){variants, {kernels, .job = variants->job}, .global = global};
    error_set(&candidates->why_unfit, "--where rules out every one");
    if (!list_all(candidates, error) || !mark_failed_builds(candidates, error))
        return false;

    qsort(candidates->all, candidates->count, sizeof *candidates->all, likeliest_first);
    if (!choose_reference(candidates, error))
        return false;

    progress_tell(variants->progress, PHASE_OWN, NO_CANDIDATE,
                  text_format("filling the buffers at %s", shape_text(global).text));
    return (create_buffers(candidates, error) && write_constants(candidates, error) &&
            driver_choice_add(candidates, error)) ||
           (error->unsupported && error_wrap(error, "at %s", shape_text(global).text));
}

void candidates_free(Candidates *candidates)
{
    buffers_release(&candidates->buffers);
    free(candidates->all);
}
