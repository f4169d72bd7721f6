#include "probes/saturation/step_fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/integers.h"
#include "core/temp.h"

/* The first step of a kernel that waits on itself can be as low as a third. */
static const double MIN_FIRST_RISE = 0.2;
static const double MIN_RISE_OVER_NOISE = 5;

/* Shares of a step's height: what an edge must climb at once, and how far a tread may
 * stray. */
static const double SHARP_EDGE = 0.6;
static const double LEVEL_TREAD = 0.3;

/* Later edges may be less sharp: a CPU slows as its cores fill, so its treads slope. */
static const double SHARP_LATER_EDGE = 0.35;

/* A line has two parameters, so a few points of anything may lie near one. */
enum {
    MIN_POINTS = 8
};
static const double MAX_MEAN_ERROR = 0.08;

/* The true period may lie one part in this many above the best fit. */
enum {
    PERIOD_SLACK = 16
};

/* Past this, one unit more changes the time by less than a CPU's noise. */
enum {
    MAX_KNEE = 8
};

static size_t first_from(StepPoints points, uint64_t x)
{
    size_t at = points.count;
    while (at > 0 && points.points[at - 1].x >= x)
        at--;
    return at;
}

void step_points_put(StepPoints *points, double x, double time_us)
{
    StepPoint point = {whole_or_zero(x), time_us};
    if (point.x == 0 || point.x > UINT32_MAX || !(time_us > 0) || isinf(time_us))
        return;

    size_t at = first_from(*points, point.x);
    if (at < points->count && points->points[at].x == point.x) {
        points->points[at].time_us = fmin(points->points[at].time_us, time_us);
    } else if (points->count < STEP_MAX_POINTS) {
        TEMP_APPEND(points->points, points->count) = point;
        memmove(&points->points[at + 1], &points->points[at],
                (points->count - 1 - at) * sizeof point);
        points->points[at] = point;
    }
}

StepPoints step_points_read(const Series *series, const char *x_column, uint64_t batch)
{
    StepPoints points = {0};
    for (size_t row = 0; row < series_rows(series) && points.count < STEP_MAX_POINTS; row++)
        step_points_put(&points, series_value(series, row, x_column) / (double)batch,
                        series_value(series, row, "fastest_us") / (double)batch);
    return points;
}

double step_points_at(StepPoints points, uint64_t x)
{
    size_t at = first_from(points, x);
    return at < points.count && points.points[at].x == x ? points.points[at].time_us : (double)NAN;
}

/* time = base + step * ceil(x / period) */
typedef struct {
    double base_us;
    double step_us;
    double mean_error; /* the mean relative error */
} Line;

/* Errors are weighed against the time, so that far points do not drown the first treads. */
static Line fit_line(StepPoints points, uint64_t period)
{
    double sum = 0;
    double sum_k = 0;
    double sum_t = 0;
    double sum_kk = 0;
    double sum_kt = 0;
    for (const StepPoint *at = points.points; at < points.points + points.count; at++) {
        double weight = 1 / (at->time_us * at->time_us);
        double k = (double)divide_up(at->x, period);
        sum += weight;
        sum_k += weight * k;
        sum_t += weight * at->time_us;
        sum_kk += weight * k * k;
        sum_kt += weight * k * at->time_us;
    }

    Line line = {.step_us = (sum * sum_kt - sum_k * sum_t) / (sum * sum_kk - sum_k * sum_k)};
    line.base_us = (sum_t - line.step_us * sum_k) / sum;
    for (const StepPoint *at = points.points; at < points.points + points.count; at++) {
        double fitted_us = line.base_us + line.step_us * (double)divide_up(at->x, period);
        line.mean_error += fabs(fitted_us / at->time_us - 1) / (double)points.count;
    }
    return line;
}

typedef struct {
    double level_us;  /* the median; NaN for a tread without points */
    double spread_us; /* four in five of its points are this near to the level */
    double noise_us;  /* and half are this near */
} Tread;

static Tread read_tread(StepPoints points, uint64_t period, uint64_t k)
{
    size_t first = first_from(points, (k - 1) * period + 1);
    size_t count = first_from(points, k * period + 1) - first;
    double *values = alloc_array(count + 1, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = points.points[first + i].time_us;

    Tread tread = {.level_us = stats_median(values, count)};
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] - tread.level_us);
    tread.noise_us = stats_median(values, count);
    tread.spread_us = values[count * 4 / 5];

    free(values);
    return tread;
}

/* A step that stands out of the noise, and is climbed between two neighbouring points. */
static bool is_sharp(StepPoints points, uint64_t edge, double share, Tread below, Tread above)
{
    double rise_us = above.level_us - below.level_us;
    double jump_us = step_points_at(points, edge + 1) - step_points_at(points, edge);
    return rise_us > MIN_RISE_OVER_NOISE * below.noise_us && jump_us >= share * rise_us;
}

static const char *find_problem(StepPoints points, uint64_t period, Line line)
{
    Tread treads[STEP_EDGES + 1];
    for (uint64_t k = 0; k <= STEP_EDGES; k++)
        treads[k] = read_tread(points, period, k + 1);

    double rise_us = treads[1].level_us - treads[0].level_us;
    if (!(rise_us >= MIN_FIRST_RISE * treads[0].level_us))
        return "the time shows no clear first step";
    if (points.count < MIN_POINTS || line.mean_error > MAX_MEAN_ERROR ||
        rise_us < MIN_RISE_OVER_NOISE * line.mean_error * treads[0].level_us)
        return "the steps are lost in noise";
    if (treads[0].spread_us > LEVEL_TREAD * rise_us)
        return "the time is not level before its first step";
    if (!is_sharp(points, period, SHARP_EDGE, treads[0], treads[1]))
        return "the first step has no sharp edge";

    /* A ramp climbs 1 / period of a step between any two points. */
    double share = fmax(SHARP_LATER_EDGE, fmin(SHARP_EDGE, 3 / (double)period));
    size_t edges = 0;
    size_t sharp = 0;
    for (uint64_t k = 1; k <= STEP_EDGES && !isnan(treads[k].level_us); k++) {
        edges++;
        sharp += is_sharp(points, k * period, share, treads[k - 1], treads[k]);
    }
    return sharp >= 2 && 2 * sharp > edges ? NULL : "the steps do not repeat evenly";
}

static StepFit check_period(StepPoints points, uint64_t period)
{
    Line line = fit_line(points, period);
    const char *problem = find_problem(points, period, line);

    double alone_us = step_points_at(points, 1);
    bool doubles = step_points_at(points, period) <= 1.25 * alone_us &&
                   step_points_at(points, period + 1) >= 1.75 * alone_us;
    return (StepFit){period, problem, read_tread(points, period, 1).level_us, line.step_us,
                     !problem || doubles ? period : 0};
}

/* The largest period, up to `limit`, that puts every point on the same tread as this one does. */
static uint64_t last_alike(StepPoints points, uint64_t period, uint64_t limit)
{
    for (const StepPoint *at = points.points; at < points.points + points.count && limit > period;
         at++) {
        uint64_t below = (at->x - 1) / period;
        if (below > 0)
            limit = min_u64(limit, (at->x - 1) / below);
    }
    return limit;
}

StepFit step_fit(StepPoints points)
{
    uint64_t last = points.count > 0 ? points.points[points.count - 1].x : 0;
    uint64_t lowest = 0;
    uint64_t highest = 0;
    double least_error = HUGE_VAL;
    for (uint64_t period = 1; period < last && period <= STEP_MAX_PERIOD; period++) {
        Line line = fit_line(points, period);
        uint64_t first = period;
        period = last_alike(points, period, min_u64(last - 1, STEP_MAX_PERIOD));
        if (line.step_us > 0 && line.mean_error <= least_error) {
            lowest = line.mean_error < least_error ? first : lowest;
            highest = period;
            least_error = line.mean_error;
        }
    }
    if (lowest == 0)
        return (StepFit){.problem = "the time does not rise"};

    /* Periods that no point tells apart fit alike. Measuring at their middle halves them. */
    uint64_t best = (lowest + highest) / 2;

    /* One step that comes early pulls the best fit aside, but it moves no other edge. */
    StepFit fit = check_period(points, best);
    for (uint64_t period = best + 1; fit.problem && period <= best + best / PERIOD_SLACK;
         period++) {
        StepFit near = check_period(points, period);
        if (!near.problem)
            fit = near;
    }
    return fit;
}

double step_speedup(StepPoints points)
{
    double alone_us = step_points_at(points, 1);
    double speedup = 0;
    for (const StepPoint *at = points.points; at < points.points + points.count; at++)
        speedup = fmax(speedup, alone_us * (double)at->x / at->time_us);
    return speedup;
}

uint64_t step_knee(StepPoints points)
{
    /* In units: how whole the best speed-up must be, and how level and steep the two sides. */
    const double whole = 0.2;
    const double level = 0.3;
    const double steep = 0.7;

    double alone_us = step_points_at(points, 1);
    double speedup = step_speedup(points);
    double units = round(speedup);
    if (units < 1 || units > MAX_KNEE || fabs(speedup - units) > whole)
        return 0;

    /* Without points far past the knee, the speed-up may not have ended. */
    uint64_t knee = (uint64_t)units;
    bool plain = points.points[points.count - 1].x >= 3 * knee &&
                 step_points_at(points, knee) <= alone_us * (1 + level / units) &&
                 step_points_at(points, knee + 1) >= alone_us * (1 + steep / units);
    return plain ? knee : 0;
}
