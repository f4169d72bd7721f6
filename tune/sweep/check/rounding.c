#include "tune/sweep/check/rounding.h"

#include <math.h>

#include "core/alloc.h"
#include "tune/sweep/check/inputs.h"

/* What a handful of operations in another order can change, in units of the last place. */
static const double FEW_LAST_PLACES = 16;

/* No order of a sum is taken to change it by more than this share. */
static const double WIDEST_ROUNDING = 0.25;

static double relative_tolerance(Tolerance tolerance, const Element *element)
{
    return isnan(tolerance.user) ? (element->bytes > 2 ? tolerance.factor : 1) * element->tolerance
                                 : tolerance.user;
}

/* How far a value moved under noise, and how far its change from the input did. */
typedef struct {
    double value;
    double change;
} Movement;

/* Each value has its own allowance, so a large one excuses no error in a small one. */
static double allowance_of(OutputNumber expected, double input, Movement movement,
                           Tolerance tolerance)
{
    /* A small time step changes its values by less than their tolerance, and must still be made. */
    const double share_of_change = 0.01;
    const double last_places = 4;

    const Element *element = expected.element;
    double size = fabs(expected.value);
    if (float_looks_like_integer(element, expected.value))
        return movement.value;

    /* The smallest values of half precision have too few digits for a relative tolerance. */
    double least = element->bytes == 2 && tolerance.user != 0
                       ? element_load_float(element, &(uint16_t){1})
                       : 0;
    double by_value = fmax(relative_tolerance(tolerance, element) * size, movement.value);
    double by_change = share_of_change * fabs(expected.value - input) +
                       last_places * element_epsilon(element) * size + movement.change;
    return fmax(least, isnan(tolerance.user) && by_change < by_value ? by_change : by_value);
}

void standard_add_noisy_run(Standard *standard, const char *input, const Output *moved,
                            const char *moved_input, double noise, Tolerance tolerance)
{
    const Output *output = &standard->output;
    if (!standard->allowances)
        standard->allowances = alloc_array(output->count, sizeof(double));
    standard->noisy_runs++;

    for (size_t i = 0; i < output->count; i++) {
        OutputNumber expected = output_number(output, i);
        double before = output_input_at(output, input, i);
        double step = output_number(moved, i).value - expected.value;
        standard->moved_integers += expected.element->kind != NUMBER_FLOAT && step != 0;
        if (expected.element->kind != NUMBER_FLOAT || !isfinite(step))
            continue;

        double weight = relative_tolerance(tolerance, expected.element) / noise;
        double input_step = output_input_at(moved, moved_input, i) - before;
        Movement movement = {weight * fabs(step), weight * fabs(step - input_step)};
        if (step != 0)
            standard->allowances[i] =
                fmax(standard->allowances[i], allowance_of(expected, before, movement, tolerance));
    }
}

/* A NaN may be an integer's bits, so only its sign may differ. */
static bool are_same_nan(OutputNumber a, OutputNumber b)
{
    uint64_t sign = UINT64_C(1) << (a.element->bytes * 8 - 1);
    return isnan(a.value) && isnan(b.value) && (a.bits % sign) == (b.bits % sign);
}

/* For two finite floats. */
static Difference judge_floats(const Standard *standard, size_t index, double allowance,
                               OutputNumber expected, double gap, Tolerance tolerance)
{
    /* Two runs with noise all but never miss a value's allowance by this factor. */
    const double hopeless = 1000;

    const Element *element = expected.element;
    double measured = standard->allowances ? standard->allowances[index] : 0;
    double largest = standard->survey.largest;
    bool by_user = !isnan(tolerance.user);
    bool is_float = !float_looks_like_integer(element, expected.value);

    /* A value that noise throws about, as in a chaotic kernel, proves nothing by staying near. */
    if (gap <= measured)
        return (Difference){by_user || !is_float ||
                                    gap <= relative_tolerance(tolerance, element) * largest
                                ? MATCH_NEAR
                                : MATCH_UNSURE,
                            .needs_noise = false};

    Difference difference = {
        MATCH_FAR,
        .needs_noise = standard->noisy_runs < MAX_NOISY_RUNS &&
                       (standard->noisy_runs < 2 || gap <= hopeless * fmax(allowance, measured) ||
                        gap <= relative_tolerance(tolerance, element) * largest)};
    double relative = gap / fabs(expected.value);
    double terms = 2 * relative / element_epsilon(element);

    /* A value that noise does not move may still be what is left when large ones cancel. */
    if (is_float && measured == 0 && tolerance.user != 0 &&
        gap <= FEW_LAST_PLACES * element_epsilon(element) * largest && element->bytes > 2)
        difference.match = by_user ? MATCH_NEAR : MATCH_UNSURE;
    else if (is_float && !by_user && relative > element->tolerance && relative <= WIDEST_ROUNDING &&
             terms <= tolerance.most_terms)
        difference =
            (Difference){MATCH_UNSURE, .terms = terms, .needs_noise = difference.needs_noise};
    return difference;
}

/* A narrow integer that is off by one may be a float that was rounded the other way, if noise moves
 * more such integers than differ. */
static Difference judge_quantised(const Standard *standard, size_t differing, Tolerance tolerance)
{
    bool is_plausible =
        differing * standard->noisy_runs < standard->moved_integers && tolerance.user != 0;
    return (Difference){!is_plausible           ? MATCH_FAR
                        : isnan(tolerance.user) ? MATCH_UNSURE
                                                : MATCH_NEAR,
                        .needs_noise = standard->noisy_runs == 0};
}

/* Keeps the worse of two, and the first of equals. */
static void add_difference(Difference *all, Difference one, size_t index, double found,
                           double expected)
{
    if (one.match > all->match || one.terms > all->terms)
        all->example = (Example){.element = (double)index, .found = found, .expected = expected};
    all->match = one.match > all->match ? one.match : all->match;
    all->terms = fmax(all->terms, one.terms);
    all->needs_noise = one.needs_noise;
}

Difference difference_with_rounding(const Standard *standard, const char *input,
                                    const Output *found, Tolerance tolerance)
{
    Difference all = {MATCH_EXACT, .terms = 0};
    size_t off_by_one = 0;
    for (size_t i = output_next_difference(found, &standard->output, 0);
         i < found->count && all.match < MATCH_FAR && !all.needs_noise;
         i = output_next_difference(found, &standard->output, i + 1)) {
        OutputNumber a = output_number(found, i);
        OutputNumber b = output_number(&standard->output, i);
        if (a.bits == b.bits)
            continue;

        double gap = fabs(a.value - b.value);
        Difference one = {MATCH_FAR, .terms = 0};
        if (b.element->kind == NUMBER_FLOAT && isfinite(gap)) {
            double allowance =
                allowance_of(b, output_input_at(found, input, i), (Movement){0}, tolerance);
            one = gap <= allowance ? (Difference){MATCH_NEAR, .terms = 0}
                                   : judge_floats(standard, i, allowance, b, gap, tolerance);
        } else if (b.element->kind != NUMBER_FLOAT && b.element->bytes <= 2 && gap == 1) {
            one = judge_quantised(standard, ++off_by_one, tolerance);
        } else if (are_same_nan(a, b)) {
            one.match = MATCH_NEAR;
        }
        add_difference(&all, one, i, a.value, b.value);
    }
    return all;
}

bool survey_is_exact(OutputSurvey survey)
{
    /* One rounded value in 64 ends in as many zeros by chance. */
    const double spare = 64;

    return survey.coarsest && survey.not_finite == 0 &&
           survey.largest * spare * element_epsilon(survey.coarsest) < 2 * survey.unit;
}

Difference difference_without_rounding(const Standard *standard, const char *input,
                                       const Output *found, double negligible)
{
    Difference all = {MATCH_EXACT, .terms = 0};
    for (size_t i = 0; i < found->count && all.match < MATCH_FAR; i++) {
        OutputNumber a = output_number(found, i);
        OutputNumber b = output_number(&standard->output, i);
        double gap = fabs(a.value - b.value);
        if (b.element->kind != NUMBER_FLOAT || gap == 0 || !isfinite(gap) ||
            float_looks_like_integer(b.element, a.value) ||
            float_looks_like_integer(b.element, b.value))
            continue;

        /* A 16-bit output is mostly a wider sum that was rounded once. */
        double last_places = b.element->bytes > 2 ? 4 : 1;
        double few = last_places * element_epsilon(b.element) * standard->survey.largest;
        double allowed = isnan(negligible) ? 0 : fmax(few, negligible);
        Difference one = {gap <= allowed                                      ? MATCH_NEAR
                          : gap <= WIDEST_ROUNDING * standard->survey.largest ? MATCH_UNSURE
                                                                              : MATCH_FAR,
                          .terms = 0};
        add_difference(&all, one, i, a.value, b.value);
    }

    /* Two different outputs that both show no trace of rounding cannot both be right. */
    if (all.match > MATCH_EXACT && survey_is_exact(standard->survey)) {
        OutputSurvey both = output_survey(found, input);
        both.largest = fmax(both.largest, standard->survey.largest);
        both.unit = fmin(both.unit, standard->survey.unit);
        both.coarsest = standard->survey.coarsest;
        all.match = survey_is_exact(both) ? MATCH_FAR : all.match;
    }
    return all;
}
