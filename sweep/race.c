#include "sweep/race.h"

#include <math.h>
#include <stdlib.h>

#include "core/alloc.h"

/* Who goes on to a round: up to `places` entries, within `margin` times the best so far. */
typedef struct {
    double margin;
    size_t places;
    Sampling sampling;
} Round;

static const Round HEAT = {2, SIZE_MAX, {.budget_ms = 20, .min_rounds = 3}};
static const Round FINAL = {1.25, 16, {.budget_ms = 100}};
static const Round EXHAUSTIVE_HEAT = {INFINITY, SIZE_MAX, {.budget_ms = 20}};
static const Round EXHAUSTIVE_FINAL = {1.25, 48, {.budget_ms = 100}};

/* The entries in one round. Their times include the overhead until the race is over. */
typedef struct {
    const Race *race;
    Entry **entries;
    size_t count;
    Estimate overhead_us;
} Field;

static bool time_entry(const Race *race, const Entry *entry, bool first, double *time_us,
                       Error *error)
{
    race->on_launch(race->context, &entry->launch, first);
    return sampler_time_launch(race->sampler, &entry->launch, time_us, error);
}

/* A first launch may include compilation, so the faster of two counts. */
static bool glance_at(const Race *race, Entry *entry, Error *error)
{
    double first_us = 0;
    double second_us = 0;
    if (!time_entry(race, entry, true, &first_us, error)) {
        entry->state = ENTRY_REFUSED;
        return error->unsupported;
    }
    if (!time_entry(race, entry, false, &second_us, error))
        return false;

    double fastest_us = fmin(first_us, second_us);
    entry->state = ENTRY_TIMED;
    entry->time_us = (Estimate){fastest_us, fastest_us, fmax(first_us, second_us)};
    return true;
}

/* Halving small groups about doubles the time, towards a display's watchdog. So the rest are
 * skipped once all groups within one factor of two are both long and far behind. */
static bool glance_at_all(const Race *race, Error *error)
{
    const double far_behind = 4;
    const double long_us = sampler_limit_us(race->sampler) / 8;

    double best_us = HUGE_VAL;
    double octave_us = HUGE_VAL;
    int octave = 0;
    for (Entry *entry = race->entries; entry < race->entries + race->count; entry++) {
        int here = entry->seeded ? 0 : ilogb((double)shape_items(entry->launch.local));
        if (here != octave) {
            if (here < octave && !race->exhaustive && isfinite(octave_us) &&
                octave_us > fmax(long_us, far_behind * best_us))
                break;
            octave = here;
            octave_us = HUGE_VAL;
        }

        if (entry->state != ENTRY_REFUSED && !glance_at(race, entry, error))
            return false;
        if (entry->state == ENTRY_TIMED) {
            octave_us = fmin(octave_us, entry->time_us.value);
            best_us = fmin(best_us, octave_us);
        }
    }
    return true;
}

static int fastest_first(const void *left, const void *right)
{
    double a = (*(Entry *const *)left)->time_us.value;
    double b = (*(Entry *const *)right)->time_us.value;
    return (a > b) - (a < b);
}

static bool try_entry(void *context, size_t index, double *time_us, Error *error)
{
    const Field *field = context;
    if (index == field->count)
        return sampler_time_launch(field->race->sampler, &field->race->empty, time_us, error);
    return time_entry(field->race, field->entries[index], false, time_us, error);
}

static bool run_round(Field *field, const Round *round, Error *error)
{
    qsort(field->entries, field->count, sizeof(Entry *), fastest_first);

    double cut_us = round->margin * field->entries[0]->time_us.value;
    size_t kept = 0;
    for (size_t i = 0; i < field->count; i++) {
        Entry *entry = field->entries[i];
        if (entry->seeded || (i < round->places && entry->time_us.value <= cut_us))
            field->entries[kept++] = entry;
    }
    field->count = kept;

    Timing *timings = alloc_array(kept + 1, sizeof *timings);
    bool ok = sampler_measure(field->race->sampler, try_entry, field, kept + 1, round->sampling,
                              timings, error);
    for (size_t i = 0; i < kept; i++)
        field->entries[i]->time_us = timings[i].median_us;
    field->overhead_us = timings[kept].median_us;
    free(timings);
    return ok;
}

/* Never zero, so that ratios stay finite. */
static Estimate less_overhead(Estimate time_us, Estimate overhead_us)
{
    const double least_us = 1e-3;

    Estimate net = estimate_difference(time_us, overhead_us);
    return (Estimate){fmax(net.value, least_us), fmax(net.low, least_us), fmax(net.high, least_us)};
}

bool race_run(const Race *race, Estimate *overhead_us, Error *error)
{
    if (!glance_at_all(race, error))
        return false;

    Field field = {.race = race, .entries = alloc_array(race->count, sizeof(Entry *))};
    for (size_t i = 0; i < race->count; i++) {
        if (race->entries[i].state == ENTRY_TIMED)
            field.entries[field.count++] = &race->entries[i];
    }

    bool ok = field.count == 0 ||
              (run_round(&field, race->exhaustive ? &EXHAUSTIVE_HEAT : &HEAT, error) &&
               run_round(&field, race->exhaustive ? &EXHAUSTIVE_FINAL : &FINAL, error));
    for (size_t i = 0; i < field.count; i++)
        field.entries[i]->state = ENTRY_FINALIST;
    free(field.entries);

    for (Entry *entry = race->entries; entry < race->entries + race->count; entry++)
        entry->time_us = less_overhead(entry->time_us, field.overhead_us);
    *overhead_us = field.overhead_us;
    return ok;
}
