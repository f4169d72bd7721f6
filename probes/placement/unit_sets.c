#include "probes/placement/unit_sets.h"

#include <string.h>

#include "core/integers.h"
#include "core/temp.h"

/* Where the unit is, or would go. */
static size_t place_of(const UnitSets *sets, uint32_t id)
{
    size_t low = 0;
    for (size_t high = sets->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (sets->units[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool unit_sets_add(UnitSets *sets, uint32_t unit, uint32_t partner)
{
    size_t place = place_of(sets, unit);
    bool is_new = place == sets->count || sets->units[place].id != unit;
    if (is_new) {
        sets->units = temp_one_more(sets->units, sets->count, sizeof *sets->units);
        memmove(sets->units + place + 1, sets->units + place,
                (sets->count++ - place) * sizeof *sets->units);
        sets->units[place] = (SeenUnit){.id = unit, .set = unit};
    }
    sets->units[place].groups++;

    uint32_t own = sets->units[place].set;
    uint32_t other = sets->units[place_of(sets, partner)].set;
    for (size_t i = 0; own != other && i < sets->count; i++) {
        if (sets->units[i].set == own || sets->units[i].set == other)
            sets->units[i].set = (uint32_t)min_u64(own, other);
    }
    return is_new || own != other;
}
