#include "tune/sweep/search/rounds.h"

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
static const Round STEADY_FINAL = {1.08, 16, {.budget_ms = 100}};
static const Round EXHAUSTIVE_SCREENING = {INFINITY, SIZE_MAX, {.budget_ms = 20}};
static const Round EXHAUSTIVE_FINAL = {1.25, 48, {.budget_ms = 100}};
static const Sampling APART = {.budget_ms = 20};

/* The entries in one round. Their times include the overhead until the last round is over. */
typedef struct {
    const Rounds *rounds;
    Entry **entries;
    size_t count;
} Remaining;

static double long_us(const Sampler *sampler)
{
    return sampler_limit_us(sampler) / 8;
}

static int fastest_first(const void *left, const void *right)
{
    double a = (*(Entry *const *)left)->time_us.value;
    double b = (*(Entry *const *)right)->time_us.value;
    return (a > b) - (a < b);
}

/* A first launch may include compilation, so the faster of two counts. On a steady device, one long
 * launch is enough to drop an entry that is far behind. */
static bool time_again(const Rounds *rounds, Error *error)
{
    double best_us = HUGE_VAL;
    for (size_t i = 0; i < rounds->count; i++)
        best_us = fmin(best_us, rounds->entries[i]->first_us);

    for (size_t i = 0; i < rounds->count; i++) {
        Entry *entry = rounds->entries[i];
        double second_us = entry->first_us;
        bool hopeless = rounds->steady && !entry->always_timed &&
                        second_us > best_us + fmax(best_us / 2, long_us(rounds->sampler));
        if (!hopeless && !rounds->time(rounds->context, entry, &second_us, error))
            return false;

        double fastest_us = fmin(entry->first_us, second_us);
        entry->time_us = (Estimate){fastest_us, fastest_us, fmax(entry->first_us, second_us)};
        entry->finalist = false;
    }
    return true;
}

static bool try_entry(void *context, size_t index, double *time_us, Error *error)
{
    const Remaining *remaining = context;
    return remaining->rounds->time(remaining->rounds->context, remaining->entries[index], time_us,
                                   error);
}

static bool measure(Remaining remaining, Sampling sampling, Error *error)
{
    Timing *timings = temp_array(remaining.count, sizeof *timings);
    bool ok =
        remaining.count == 0 || sampler_measure(remaining.rounds->sampler, try_entry, &remaining,
                                                remaining.count, sampling, timings, error);
    for (size_t i = 0; ok && i < remaining.count; i++)
        remaining.entries[i]->time_us = timings[i].median_us;
    return ok;
}

/* Moves the entries that go on to the front, and keeps only those. An entry that
 * is always timed stays while it is near the best, so that drift falls on both alike. */
static void narrow(Remaining *remaining, const Round *round)
{
    qsort(remaining->entries, remaining->count, sizeof(Entry *), fastest_first);

    double best_us = remaining->entries[0]->time_us.value;
    size_t kept = 0;
    for (size_t i = 0; i < remaining->count; i++) {
        Entry *entry = remaining->entries[i];
        double time_us = entry->time_us.value;
        if ((i < round->places && time_us <= round->margin * best_us) ||
            (entry->always_timed && time_us <= SCREENING.margin * best_us)) {
            remaining->entries[i] = remaining->entries[kept];
            remaining->entries[kept++] = entry;
        }
    }
    remaining->count = kept;
}

/* Slow entries that are always timed get rounds of their own, where they use up nobody's budget.
 * The very slow keep the range of their two launches. */
static bool time_apart(const Rounds *rounds, size_t finalists, Error *error)
{
    const double very_slow_us = 4 * sampler_limit_us(rounds->sampler);

    Remaining apart = {rounds, temp_array(rounds->count, sizeof(Entry *)), 0};
    for (size_t i = 0; i < rounds->count; i++) {
        Entry *entry = rounds->entries[i];
        entry->finalist = i < finalists || entry->always_timed;
        if (i >= finalists && entry->always_timed && entry->time_us.value < very_slow_us)
            apart.entries[apart.count++] = entry;
    }
    return measure(apart, APART, error);
}

/* If the device has slowed down, an entry that was dropped earlier shows a shorter time than the
 * winner. Such entries join the final, which is then run again, until none is left. */
static bool run_final(Remaining final, Sampling sampling, Error *error)
{
    const Rounds *rounds = final.rounds;
    for (size_t timed = 0; timed < final.count;) {
        if (!measure(final, sampling, error))
            return false;

        timed = final.count;
        qsort(final.entries, timed, sizeof(Entry *), fastest_first);
        for (size_t i = timed; i < rounds->count; i++) {
            Entry *entry = rounds->entries[i];
            if (entry->time_us.value < final.entries[0]->time_us.value) {
                entry->finalist = true;
                rounds->entries[i] = final.entries[final.count];
                final.entries[final.count++] = entry;
            }
        }
    }
    return true;
}

bool rounds_run(const Rounds *rounds, Error *error)
{
    if (rounds->count == 0 || !time_again(rounds, error))
        return rounds->count == 0;

    Remaining remaining = {rounds, rounds->entries, rounds->count};
    const Round *screening = rounds->exhaustive ? &EXHAUSTIVE_SCREENING : &SCREENING;
    narrow(&remaining, screening);

    bool settled = rounds->steady && !rounds->exhaustive &&
                   remaining.entries[0]->time_us.value > long_us(rounds->sampler);
    if (!settled && !measure(remaining, screening->sampling, error))
        return false;

    const Round *final = settled ? &STEADY_FINAL : rounds->exhaustive ? &EXHAUSTIVE_FINAL : &FINAL;
    narrow(&remaining, final);
    if (!time_apart(rounds, remaining.count, error) ||
        !run_final(remaining, final->sampling, error))
        return false;

    for (size_t i = 0; i < rounds->count; i++) {
        Estimate *time_us = &rounds->entries[i]->time_us;
        *time_us =
            sampler_less_overhead(rounds->sampler, (Timing){.median_us = *time_us}).median_us;
    }
    return true;
}

static size_t doublings_of(const TimesByGroupSize *times, uint64_t group_size)
{
    return (size_t)ilogb((double)group_size) % COUNT_OF(times->fastest_us);
}

void group_size_add_time(TimesByGroupSize *times, uint64_t group_size, double time_us)
{
    double *fastest_us = &times->fastest_us[doublings_of(times, group_size)];
    *fastest_us = *fastest_us > 0 ? fmin(*fastest_us, time_us) : time_us;
}

bool group_size_is_hopeless(const TimesByGroupSize *times, uint64_t group_size,
                            const Sampler *sampler)
{
    const double far_behind = 4;

    /* The nearest larger groups that have run, against the best of those still larger. */
    double nearest_us = 0;
    double best_us = HUGE_VAL;
    for (size_t i = doublings_of(times, group_size) + 1; i < COUNT_OF(times->fastest_us); i++) {
        if (nearest_us == 0)
            nearest_us = times->fastest_us[i];
        else if (times->fastest_us[i] > 0)
            best_us = fmin(best_us, times->fastest_us[i]);
    }
    return nearest_us > fmax(long_us(sampler), far_behind * best_us);
}
