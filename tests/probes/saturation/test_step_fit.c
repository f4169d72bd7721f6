#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/random.h"
#include "probes/saturation/units.h"
#include "tests/support/testing.h"

static StepPoints reference(const char *kernel)
{
    const double overhead_us = 5;

    char *path = source_path("tests/data/h200-staircases.csv");
    FILE *file = fopen(path, "r");
    assert_non_null(file);

    StepPoints points = {0};
    char line[64];
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        if (strcmp(strsep(&rest, ","), kernel) == 0) {
            double groups = strtod(rest, &rest);
            step_points_put(&points, groups, strtod(rest + 1, NULL) - overhead_us);
        }
    }
    fclose(file);
    free(path);
    return points;
}

/* Frees both. */
static uint64_t units_of(StepPoints single, StepPoints doubled)
{
    Error why_not;
    uint64_t units = units_from_staircases(single, doubled, &why_not);
    return units;
}

static StepPoints scaled(StepPoints points, double factor)
{
    for (size_t i = 0; i < points.count; i++)
        points.points[i].time_us *= factor;
    return points;
}

TEST(finds_the_period_of_each_reference_series)
{
    static const struct {
        const char *kernel;
        uint64_t period;
    } SERIES[] = {{"fma256", 132},   {"fma1024", 132}, {"tanh256", 132},
                  {"tanh1024", 132}, {"fma32", 528},   {"wait256", 1056}};

    for (size_t i = 0; i < COUNT_OF(SERIES); i++) {
        StepPoints points = reference(SERIES[i].kernel);
        StepFit fit = step_fit(points);
        assert_int_equal(fit.period, SERIES[i].period);
        assert_string_equal(fit.problem ? fit.problem : "", "");
    }
}

TEST(a_period_is_no_unit_count_until_a_second_size_confirms_it)
{
    /* Groups of 1,024 do four times the work of groups of 256. */
    assert_int_equal(units_of(reference("fma256"), scaled(reference("fma1024"), 2)), 132);

    assert_int_equal(units_of(reference("fma32"), (StepPoints){0}), 0);
    assert_int_equal(units_of(reference("wait256"), (StepPoints){0}), 0);
    assert_int_equal(units_of(reference("fma32"), reference("fma256")), 0);
    assert_int_equal(units_of(reference("wait256"), reference("wait256")), 0);
}

typedef struct {
    uint64_t period;
    double noise;
    double sag; /* each tread climbs by this share of a step, as cores lose their turbo */
} Stairs;

static StepPoints draw(Stairs stairs, Random *random)
{
    StepPoints points = {0};
    double step_us = 10 + 1000 * random_unit(random);
    double level_us = 0;
    for (uint64_t x = 0; x < 5 * stairs.period || x < 10; x++) {
        uint64_t along = x % stairs.period;
        level_us += along == 0 ? step_us : 0;
        if (along == 0 || along == stairs.period - 1 ||
            random_between(random, 0, stairs.period) < 6)
            step_points_put(&points, (double)x + 1,
                            level_us * (1 + stairs.noise * random_unit(random)) *
                                (1 + stairs.sag * (double)along / (double)stairs.period));
    }
    return points;
}

TEST(recovers_random_staircases)
{
    Random random = {1};
    for (int trial = 0; trial < 500; trial++) {
        Stairs stairs = {random_between(&random, 1, 400), 0.05 * random_unit(&random),
                         0.12 * random_unit(&random)};
        StepPoints points = draw(stairs, &random);
        StepFit fit = step_fit(points);
        assert_int_equal(fit.period, stairs.period);
        assert_string_equal(fit.problem ? fit.problem : "", "");
    }
}

TEST(accepts_no_wrong_period_at_any_noise)
{
    Random random = {2};
    for (int trial = 0; trial < 3000; trial++) {
        Stairs stairs = {random_between(&random, 1, 40), 3 * random_unit(&random), 0};
        StepPoints points = draw(stairs, &random);
        StepFit fit = step_fit(points);
        assert_true(fit.problem || fit.period == stairs.period);
    }
}

TEST(finds_no_steps_in_noise)
{
    Random random = {3};
    for (int trial = 0; trial < 3000; trial++) {
        StepPoints points = {0};
        for (uint64_t x = random_between(&random, 5, 60); x > 0; x--)
            step_points_put(&points, (double)x, 1 + 4 * random_unit(&random));
        assert_non_null(step_fit(points).problem);
    }
}

/* Threads that share `cpus` perfectly. */
static StepPoints ramp(double cpus, double alone_us)
{
    StepPoints points = {0};
    for (int x = 1; x <= 5 * cpus; x++)
        step_points_put(&points, x, alone_us * fmax(1, x / cpus));
    return points;
}

TEST(a_ramp_gives_a_count_only_with_a_clear_knee)
{
    assert_int_equal(units_of(ramp(2, 100), ramp(2, 200)), 2);
    assert_int_equal(units_of(ramp(6, 100), ramp(6, 200)), 6);

    assert_int_equal(units_of(ramp(2.5, 100), ramp(2.5, 200)), 0);
    assert_int_equal(units_of(ramp(4, 100), ramp(2, 100)), 0);
    assert_int_equal(units_of(ramp(40, 100), ramp(40, 200)), 0);
}

TEST(what_cannot_be_a_measurement_is_left_out)
{
    StepPoints points = {0};
    step_points_put(&points, 0, 1);
    step_points_put(&points, 1.5, 1);
    step_points_put(&points, 1e300, 1);
    step_points_put(&points, 1, -1);
    step_points_put(&points, 1, NAN);
    assert_int_equal(points.count, 0);
    assert_non_null(step_fit(points).problem);
    assert_int_equal(step_knee(points), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_period_of_each_reference_series),
        cmocka_unit_test(a_period_is_no_unit_count_until_a_second_size_confirms_it),
        cmocka_unit_test(recovers_random_staircases),
        cmocka_unit_test(accepts_no_wrong_period_at_any_noise),
        cmocka_unit_test(finds_no_steps_in_noise),
        cmocka_unit_test(a_ramp_gives_a_count_only_with_a_clear_knee),
        cmocka_unit_test(what_cannot_be_a_measurement_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
