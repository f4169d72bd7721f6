#include "tune/sweep/search/shapes.h"

#include "core/integers.h"

/* Bounds the search where a driver reports no limit, or an absurd one. */
enum {
    LARGEST_GROUP = 8192
};

static uint64_t bounded(uint64_t limit)
{
    return limit ? min_u64(limit, LARGEST_GROUP) : LARGEST_GROUP;
}

bool shape_within_limits(Shape local, const DeviceLimits *limits)
{
    bool within = shape_items(local) <= bounded(limits->max_group_size);
    for (size_t d = 0; d < local.dims; d++)
        within = within && local.size[d] <= bounded(limits->max_local_size[d]);
    return within;
}

static bool is_side(const ShapeSearch *search, size_t d, uint64_t side)
{
    uint64_t size = search->global.size[d];
    if (size % side == 0)
        return true;
    if (!search->pad || side >= 2 * size)
        return false;

    /* Every multiple is affordable only where no other dimension multiplies the count. */
    bool multiple = search->global.dims == 1 && search->multiple && side % search->multiple == 0;
    return search->every_side || is_power_of_two(side) || multiple;
}

enum {
    RANK_USUAL, /* a power of two from 64 to 1024 */
    RANK_POWER_OF_TWO,
    RANK_MULTIPLE,
    RANK_OTHER,
    RANK_COUNT
};

static size_t rank(const ShapeSearch *search, Shape local)
{
    if (is_power_of_two(shape_items(local)))
        return shape_items(local) >= 64 && shape_items(local) <= 1024 ? RANK_USUAL
                                                                      : RANK_POWER_OF_TWO;
    return search->multiple && shape_items(local) % search->multiple == 0 ? RANK_MULTIPLE
                                                                          : RANK_OTHER;
}

/* Whole ranks while they fit, and then an even spread over the next. */
static ShapeList thin_out(const ShapeSearch *search, ShapeList all)
{
    ShapeList kept = {0};
    for (size_t wanted = 0; wanted < RANK_COUNT; wanted++) {
        size_t members = 0;
        for (size_t i = 0; i < all.count; i++)
            members += rank(search, all.shapes[i]) == wanted;

        size_t room = search->max_count - kept.count;
        size_t credit = 0;
        for (size_t i = 0; i < all.count; i++) {
            if (rank(search, all.shapes[i]) != wanted)
                continue;
            credit += min_u64(room, members);
            if (credit >= members) {
                credit -= members;
                TEMP_APPEND(kept.shapes, kept.count) = all.shapes[i];
            }
        }
    }
    shape_list_sort(&kept);
    return kept;
}

ShapeList shapes_to_try(const ShapeSearch *search, size_t *left_out)
{
    uint64_t most = bounded(search->limits->max_group_size);

    ShapeList all = {0};
    for (uint64_t z = 1; z <= most; z++) {
        for (uint64_t y = 1; is_side(search, 2, z) && y * z <= most; y++) {
            for (uint64_t x = 1; is_side(search, 1, y) && x * y * z <= most; x++) {
                Shape local = {search->global.dims, {x, y, z}};
                if (is_side(search, 0, x) && shape_within_limits(local, search->limits) &&
                    (!search->is_allowed || search->is_allowed(search->context, local)))
                    TEMP_APPEND(all.shapes, all.count) = local;
            }
        }
    }
    shape_list_sort(&all);

    ShapeList kept = thin_out(search, all);
    *left_out = all.count - kept.count;
    return kept;
}
