#include "tune/audit/listing.h"

#include <math.h>
#include <string.h>

#include "core/temp.h"
#include "tune/audit/names.h"

enum {
    MAX_COMPARED_NAMES = 300
};

/* The time by which a kernel ranks in a list; NaN if it does not belong there. */
typedef double (*Stake)(const JudgedKernel *judged);

static double blamed_us(const JudgedKernel *judged)
{
    double saving_us = judged->recoverable_us.value;
    return saving_us > 0 ? saving_us : (double)NAN;
}

static double suspected_us(const JudgedKernel *judged)
{
    double most_us = judged->recoverable_us.high;
    if (judged->verdict != AUDIT_UNKNOWN)
        return (double)NAN;
    return isnan(most_us) ? judged->kernel->time_us : most_us;
}

static double spent_us(const JudgedKernel *judged)
{
    return judged->kernel->time_us;
}

static Entries pick(const Audit *audit, Stake stake, size_t limit, double least_us)
{
    Entries picked = {.entries = temp_array(limit + 1, sizeof(Entry))};
    for (const JudgedKernel *at = audit->kernels; at < audit->kernels + audit->count; at++) {
        /* A measurement takes the place of an estimate, but says nothing of merging launches. */
        bool is_measured = audit->replays && !audit->replays[at - audit->kernels].reason;
        if (is_measured && stake != spent_us && at->verdict != AUDIT_TOO_SHORT)
            continue;

        picked.left_out += isnan(stake(at)) ? 0 : 1;
        if (!(stake(at) >= least_us))
            continue;

        size_t place = picked.count;
        for (; place > 0 && stake(picked.entries[place - 1].judged) < stake(at); place--)
            picked.entries[place] = picked.entries[place - 1];
        picked.entries[place].judged = at;
        picked.count += picked.count < limit;
    }
    picked.left_out -= picked.count;
    return picked;
}

typedef struct {
    const char **names; /* in full, each once */
    size_t count;
} NameSet;

static size_t name_set_add(NameSet *set, const char *traced)
{
    const char *name = name_in_full(traced);
    size_t place = 0;
    while (place < set->count && strcmp(set->names[place], name) != 0)
        place++;

    set->names[place] = name;
    set->count += place == set->count;
    return place;
}

void entries_name(const Audit *audit, const Entries *lists, size_t list_count)
{
    char *const *traced = audit->list->names;
    size_t most = MAX_COMPARED_NAMES;
    for (size_t l = 0; l < list_count; l++)
        most += lists[l].count;

    NameSet set = {.names = temp_array(most, sizeof *set.names)};
    size_t *places = temp_array(most, sizeof *places);
    size_t listed = 0;
    for (size_t l = 0; l < list_count; l++) {
        for (size_t i = 0; i < lists[l].count; i++)
            places[listed++] = name_set_add(&set, traced[lists[l].entries[i].judged->kernel->name]);
    }

    size_t shown = set.count;
    for (size_t i = 0; i < audit->list->name_count && i < MAX_COMPARED_NAMES; i++)
        name_set_add(&set, traced[i]);

    const char **short_names = names_shorten(set.names, shown, set.count);
    for (size_t l = 0; l < list_count; l++) {
        for (size_t i = 0; i < lists[l].count; i++)
            lists[l].entries[i].short_name = short_names[*places++];
    }
}

Listing listing_make(const Audit *audit, ListingLimits limits)
{
    const double least_share = 0.0005;

    double least_us = least_share * audit->gpu_time_us;
    const Entries lists[] = {pick(audit, blamed_us, limits.blamed, least_us),
                             pick(audit, suspected_us, limits.suspected, least_us),
                             pick(audit, spent_us, limits.costliest, 0)};
    entries_name(audit, lists, COUNT_OF(lists));
    return (Listing){lists[0], lists[1], lists[2]};
}
