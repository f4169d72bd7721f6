#include "probes/split/split.h"

#include <math.h>
#include <stdlib.h>

#include "core/integers.h"
#include "core/random.h"
#include "core/sort.h"
#include "core/temp.h"

const uint64_t SPLIT_TIMED_SIZES[SPLIT_TIMED_SIZE_COUNT] = {4000, 60000, 1000000};
const uint64_t SPLIT_MAP[SPLIT_MAP_SIDES] = {8, 30, 100, 256, 480, 1031};

typedef struct {
    uint64_t every_1d; /* every size up to this */
    size_t random_1d;  /* seeded sizes from there to RANDOM_1D_LIMIT */
    uint64_t map_side; /* every 2D shape up to this square */
    size_t random_shapes;
    size_t named_count; /* how many of NAMED */

    /* Sizes in each doubling from RANDOM_1D_LIMIT on, and the largest of them as a power of two. */
    unsigned per_doubling;
    unsigned last_power;
    unsigned last_power_on_cpu;
} Coverage;

static const Coverage FULL[] = {
    [EFFORT_QUICK] = {1024, 120, 16, 40, 7, 2, 22, 21},
    [EFFORT_DEFAULT] = {4096, 200, 32, 120, SIZE_MAX, 8, 28, 22},
    [EFFORT_THOROUGH] = {65536, 200, 64, 600, SIZE_MAX, 32, 28, 24},
};

static const Coverage BRIEF[] = {
    [EFFORT_QUICK] = {256, 60, 4, 10, 1, 0, 0, 0},
    [EFFORT_DEFAULT] = {2048, 60, 8, 40, 6, 1, 24, 21},
    [EFFORT_THOROUGH] = {4096, 200, 32, 120, SIZE_MAX, 8, 28, 22},
};

enum {
    RANDOM_1D_POWER = 17,
    RANDOM_1D_LIMIT = 1 << RANDOM_1D_POWER,

    /* Past this a size in groups of one would take too long, and half as many sizes are tried. */
    ANY_FACTOR_POWER = 22,
};

/* Sizes that people launch, and awkward neighbours of them. The tall and deep ones meet a driver's
 * limits on a group's height and depth. */
static const Shape NAMED[] = {
    {1, {262400, 1, 1}},  {2, {1920, 1080, 1}}, {1, {1000003, 1, 1}}, {2, {1, 2048, 1}},
    {3, {1, 1, 2048}},    {3, {2, 3, 1000}},    {3, {64, 64, 64}},    {2, {3, 3000, 1}},
    {2, {48, 1000, 1}},   {2, {96, 96, 1}},     {2, {1000, 1000, 1}}, {1, {65537, 1, 1}},
    {1, {100000, 1, 1}},  {1, {1048576, 1, 1}}, {1, {1062961, 1, 1}}, {1, {2097151, 1, 1}},
    {1, {3000017, 1, 1}}, {1, {4194304, 1, 1}}, {2, {640, 480, 1}},   {2, {1024, 1024, 1}},
    {2, {1280, 720, 1}},  {2, {1031, 257, 1}},  {2, {257, 1031, 1}},  {2, {2062, 100, 1}},
    {3, {100, 100, 10}},  {3, {127, 61, 31}},   {3, {1031, 8, 8}},
};

static void add(ShapeList *list, Shape shape)
{
    TEMP_APPEND(list->shapes, list->count) = shape;
}

static uint64_t log_uniform(Random *random, double low, double high)
{
    return (uint64_t)(low * pow(high / low, random_unit(random)));
}

/* A small factor times a large prime leaves a driver only that factor to choose. */
static void add_awkward_sizes(ShapeList *list, Effort effort)
{
    static const uint64_t factors[] = {1, 2, 4, 8, 16, 32, 64};
    size_t stride = effort == EFFORT_QUICK ? 3 : 1;

    for (size_t b = 0; b < SPLIT_TIMED_SIZE_COUNT; b++) {
        for (size_t f = 0; f < COUNT_OF(factors); f += stride)
            add(list,
                shape_1d(factors[f] * next_prime(divide_up(SPLIT_TIMED_SIZES[b], factors[f]))));
    }
}

/* A driver's limits show best at sizes with many divisors, so every doubling has one of those. */
static void add_large_sizes(ShapeList *list, unsigned per_doubling, unsigned last_power)
{
    static const uint64_t MULTIPLES[] = {4096, 8000, 192, 64, 61440, 1000, 2, 1};
    const size_t with_large_factors = 4;

    for (unsigned power = RANDOM_1D_POWER; power < last_power; power++) {
        bool any_factor = power < ANY_FACTOR_POWER;
        unsigned steps = any_factor ? per_doubling : (per_doubling + 1) / 2;
        for (unsigned step = 1; step <= steps; step++) {
            uint64_t size = (uint64_t)exp2(power + (double)step / steps);
            size_t kind = (steps - step) % (any_factor ? COUNT_OF(MULTIPLES) : with_large_factors);
            add(list, shape_1d(size - size % MULTIPLES[kind]));
        }
    }
}

static void add_shapes(ShapeList *list, const Coverage *coverage, Random *random)
{
    for (uint64_t y = 1; y <= coverage->map_side; y++) {
        for (uint64_t x = 1; x <= coverage->map_side; x++)
            add(list, shape_2d(x, y));
    }

    for (size_t i = 0; i < coverage->random_shapes; i++) {
        uint64_t x = log_uniform(random, 2, 3000);
        uint64_t y = log_uniform(random, 2, i % 2 ? 16 : 200);
        add(list, i % 2 ? shape_3d(x, y, log_uniform(random, 2, 16)) : shape_2d(x, y));
    }
}

static void add_map(ShapeList *list)
{
    for (size_t y = 0; y < SPLIT_MAP_SIDES; y++) {
        for (size_t x = 0; x < SPLIT_MAP_SIDES; x++)
            add(list, shape_2d(SPLIT_MAP[x], SPLIT_MAP[y]));
    }
}

static int by_dims_then_size(const void *left, const void *right)
{
    const Shape *a = left;
    const Shape *b = right;
    int sign = ORDER(a->dims, b->dims);
    for (size_t d = MAX_DIMS; sign == 0 && d-- > 0;)
        sign = ORDER(a->size[d], b->size[d]);
    return sign;
}

ShapeList split_sizes(const ProbeOptions *options, DeviceType type, bool full)
{
    const Coverage *coverage = full ? &FULL[options->effort] : &BRIEF[options->effort];
    ShapeList list = {0};

    for (uint64_t size = 1; size <= coverage->every_1d; size++)
        add(&list, shape_1d(size));

    /* Fixed seeds: every machine sweeps the same sizes, so that results compare. */
    Random random = {1};
    for (size_t i = 0; i < coverage->random_1d; i++)
        add(&list, shape_1d(log_uniform(&random, (double)coverage->every_1d, RANDOM_1D_LIMIT)));
    add_shapes(&list, coverage, &(Random){2});

    for (size_t i = 0; i < COUNT_OF(NAMED) && i < coverage->named_count; i++)
        add(&list, NAMED[i]);
    add_large_sizes(&list, coverage->per_doubling,
                    type == DEVICE_CPU ? coverage->last_power_on_cpu : coverage->last_power);
    if (full)
        add_awkward_sizes(&list, options->effort);
    if (full && options->effort != EFFORT_QUICK)
        add_map(&list);
    for (size_t i = 0; i < options->sizes.count; i++)
        add(&list, options->sizes.shapes[i]);

    list.count = sort_unique(list.shapes, list.count, sizeof *list.shapes, by_dims_then_size);
    return list;
}
