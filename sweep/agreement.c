#include "sweep/agreement.h"

#include <stdlib.h>

#include "core/alloc.h"
#include "core/integers.h"

/* A set that is no majority must hold this many group sizes: two may agree by accident. */
enum {
    ENOUGH_SIZES = 3
};

typedef struct {
    size_t members;
    bool has_power_of_two;
    uint64_t sizes[ENOUGH_SIZES]; /* the first different ones */
    size_t size_count;
} Votes;

static void add_vote(Votes *votes, const Voter *voter)
{
    uint64_t size = voter->group_size;
    votes->members++;
    votes->has_power_of_two = votes->has_power_of_two || is_power_of_two(size);

    /* Sums by group are the same in all launches of a single group. */
    bool known = !voter->has_several_groups;
    for (size_t i = 0; i < votes->size_count; i++)
        known = known || votes->sizes[i] == size;
    if (!known && votes->size_count < ENOUGH_SIZES)
        votes->sizes[votes->size_count++] = size;
}

/* A tree that drops items drops the same ones in groups of 3, 6, 12 and so on, which may be as many
 * as the powers of two. Those then win. */
static size_t score(const Votes *votes)
{
    return 2 * votes->members + votes->has_power_of_two;
}

Checked agreement_judge(const Voter *voters, size_t count, size_t set_count, size_t *winner)
{
    /* Launches that write nothing, or only NaN, always agree, so they have no vote. */
    Votes all = {0};
    Votes *sets = alloc_array(set_count + 1, sizeof *sets);
    for (size_t i = 0; i < count; i++) {
        if (voters[i].has_numbers) {
            add_vote(&all, &voters[i]);
            add_vote(&sets[voters[i].set], &voters[i]);
        }
    }

    bool tied = false;
    *winner = 0;
    for (size_t i = 1; i < set_count; i++) {
        tied = score(&sets[i]) == score(&sets[*winner]) ||
               (tied && score(&sets[i]) < score(&sets[*winner]));
        *winner = score(&sets[i]) > score(&sets[*winner]) ? i : *winner;
    }
    Votes best = sets[*winner];
    free(sets);

    if (all.members == 0)
        return count > 0 ? UNCHECKED_NO_OUTPUT : UNCHECKED_ALONE;
    if (count == 1)
        return UNCHECKED_ALONE;
    if (best.members == all.members)
        return CHECKED_BY_AGREEMENT;

    /* Launches of one group size also agree where the output rightly depends on it. */
    size_t needed = 2 * best.members > all.members ? 2 : ENOUGH_SIZES;
    bool stands_out = best.size_count >= needed || (all.size_count <= 1 && best.members >= needed);
    return stands_out && !tied ? CHECKED_BY_AGREEMENT : UNCHECKED_OUTPUTS_DIFFER;
}
