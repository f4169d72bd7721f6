#include "sweep/rounds.h"

#include <math.h>
#include <stdlib.h>

#include "core/alloc.h"

/* Which entries are timed in a round: up to `places` entries, within `margin` times the best so
 * far. */
typedef struct {
    double margin;
    size_t places;
    Sampling sampling;
} Round;

static const Round SCREENING = {2, SIZE_MAX, {.budget_ms = 20, .min_rounds = 3}};
static const Round FINAL = {1.25, 16, {.budget_ms = 100}};
static const Round EXHAUSTIVE_SCREENING = {INFINITY, SIZE_MAX, {.budget_ms = 20}};
static const Round EXHAUSTIVE_FINAL = {1.25, 48, {.budget_ms = 100}};

/* The entries in one round. Their times include the overhead until the last round is over. */
typedef struct {
    const Rounds *rounds;
    Entry **entries;
    size_t count;
} Remaining;

static bool time_entry(const Rounds *rounds, const Entry *entry, bool first, double *time_us,
                       Error *error)
{
    rounds->on_launch(rounds->context, &entry->launch, first);
    return sampler_time_launch(rounds->sampler, &entry->launch, time_us, error);
}

/* A first launch may include compilation, so the faster of two counts. */
static bool time_twice(const Rounds *rounds, Entry *entry, Error *error)
{
    double first_us = 0;
    double second_us = 0;
    if (!time_entry(rounds, entry, true, &first_us, error)) {
        entry->state = ENTRY_REFUSED;
        return error->unsupported;
    }
    if (!time_entry(rounds, entry, false, &second_us, error))
        return false;

    double fastest_us = fmin(first_us, second_us);
    entry->state = ENTRY_TIMED;
    entry->time_us = (Estimate){fastest_us, fastest_us, fmax(first_us, second_us)};
    return true;
}

/* Halving small groups about doubles the time, towards a display's watchdog. So the rest are
 * skipped once all groups within one factor of two are both long and far behind. */
static bool time_each_twice(const Rounds *rounds, Error *error)
{
    const double far_behind = 4;
    const double long_us = sampler_limit_us(rounds->sampler) / 8;

    double best_us = HUGE_VAL;
    double octave_us = HUGE_VAL;
    int octave = 0;
    for (Entry *entry = rounds->entries; entry < rounds->entries + rounds->count; entry++) {
        int here = entry->always_timed ? 0 : ilogb((double)shape_items(entry->launch.local));
        if (here != octave) {
            if (here < octave && !rounds->exhaustive && isfinite(octave_us) &&
                octave_us > fmax(long_us, far_behind * best_us))
                break;
            octave = here;
            octave_us = HUGE_VAL;
        }

        if (entry->state != ENTRY_REFUSED && !time_twice(rounds, entry, error))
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
    const Remaining *remaining = context;
    return time_entry(remaining->rounds, remaining->entries[index], false, time_us, error);
}

static bool run_round(Remaining *remaining, const Round *round, Error *error)
{
    qsort(remaining->entries, remaining->count, sizeof(Entry *), fastest_first);

    double cut_us = round->margin * remaining->entries[0]->time_us.value;
    size_t kept = 0;
    for (size_t i = 0; i < remaining->count; i++) {
        Entry *entry = remaining->entries[i];
        if (entry->always_timed || (i < round->places && entry->time_us.value <= cut_us))
            remaining->entries[kept++] = entry;
    }
    remaining->count = kept;

    Timing *timings = alloc_array(kept, sizeof *timings);
    bool ok = sampler_measure(remaining->rounds->sampler, try_entry, remaining, kept,
                              round->sampling, timings, error);
    for (size_t i = 0; i < kept; i++)
        remaining->entries[i]->time_us = timings[i].median_us;
    free(timings);
    return ok;
}

bool rounds_run(const Rounds *rounds, Error *error)
{
    if (!time_each_twice(rounds, error))
        return false;

    Remaining remaining = {.rounds = rounds,
                           .entries = alloc_array(rounds->count, sizeof(Entry *))};
    for (size_t i = 0; i < rounds->count; i++) {
        if (rounds->entries[i].state == ENTRY_TIMED)
            remaining.entries[remaining.count++] = &rounds->entries[i];
    }

    bool ok =
        remaining.count == 0 ||
        (run_round(&remaining, rounds->exhaustive ? &EXHAUSTIVE_SCREENING : &SCREENING, error) &&
         run_round(&remaining, rounds->exhaustive ? &EXHAUSTIVE_FINAL : &FINAL, error));
    for (size_t i = 0; i < remaining.count; i++)
        remaining.entries[i]->state = ENTRY_FINALIST;
    free(remaining.entries);

    for (Entry *entry = rounds->entries; entry < rounds->entries + rounds->count; entry++)
        entry->time_us =
            sampler_less_overhead(rounds->sampler, (Timing){.median_us = entry->time_us}).median_us;
    return ok;
}
