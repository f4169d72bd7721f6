/* Which way to the sum and the difference wins at each size, and where that changes. */
#include "probes/concurrency/concurrency.h"

#include <inttypes.h>
#include <math.h>

#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "harness/timing/variants.h"

/* A smaller lead is a tie, however tight the intervals: it would not last to the next run. */
static const double CLEAR_LEAD = 1.05;

/* More sizes than any run measures. */
enum {
    MAX_SIZES = 32
};

/* A bit for each PairWay. */
typedef unsigned Ways;

static const Ways ALL_WAYS = (1U << PAIR_WAY_COUNT) - 1;
static const Ways TWO_KERNEL_WAYS = 1U << PAIR_SEQUENTIAL | 1U << PAIR_TWO_QUEUES;

typedef struct {
    uint64_t items;
    Estimate times_us[PAIR_WAY_COUNT];
} Size;

typedef struct {
    Size sizes[MAX_SIZES];
    size_t count;
} Sizes;

/* The rising sizes at which every way has a time. */
static Sizes read_sizes(const ProbeResult *result)
{
    Sizes read = {0};
    const Series *first = concurrency_series(result, "pair", PAIR_WAY_NAMES[0]);

    for (size_t row = 0; row < min_u64(series_rows(first), MAX_SIZES); row++) {
        Size size = {.items = whole_or_zero(series_value(first, row, "items"))};
        bool whole = size.items > (read.count ? read.sizes[read.count - 1].items : 0);

        for (PairWay way = 0; way < PAIR_WAY_COUNT; way++) {
            const Series *series = concurrency_series(result, "pair", PAIR_WAY_NAMES[way]);
            size.times_us[way] =
                variant_time(series, series_find(series, "items", (double)size.items));
            whole = whole && !isnan(size.times_us[way].value);
        }
        if (whole)
            read.sizes[read.count++] = size;
    }
    return read;
}

static bool beats(Estimate a_us, Estimate b_us)
{
    return a_us.high < b_us.low && a_us.value * CLEAR_LEAD < b_us.value;
}

/* The candidates that no other candidate clearly beats; never empty. */
static Ways leaders(const Size *size, Ways candidates)
{
    Ways unbeaten = candidates;
    for (PairWay way = 0; way < PAIR_WAY_COUNT; way++) {
        for (PairWay other = 0; other < PAIR_WAY_COUNT; other++) {
            if ((candidates >> other & 1) && beats(size->times_us[other], size->times_us[way]))
                unbeaten &= ~(1U << way);
        }
    }
    return unbeaten;
}

static void append_ways(char **text, Ways ways)
{
    const char *separator = "";
    for (PairWay way = 0; way < PAIR_WAY_COUNT; way++) {
        if (ways >> way & 1) {
            text_append(text, "%s%s", separator, PAIR_WAY_NAMES[way]);
            separator = " or ";
        }
    }
}

/* "a tie at 256 to 4096 items; fused at 16384 items" */
static void add_leaders(ProbeResult *result, const char *finding, const Sizes *read,
                        Ways candidates)
{
    char *text = NULL;
    for (size_t first = 0, last = 0; first < read->count; first = ++last) {
        Ways ways = leaders(&read->sizes[first], candidates);
        while (last + 1 < read->count && leaders(&read->sizes[last + 1], candidates) == ways)
            last++;

        text_append(&text, "%s%s", first ? "; " : "", ways == candidates ? "a tie" : "");
        append_ways(&text, ways == candidates ? 0 : ways);
        text_append(&text, " at %" PRIu64, read->sizes[first].items);
        if (last > first)
            text_append(&text, " to %" PRIu64, read->sizes[last].items);
        text_append(&text, " items");
    }
    finding_add_text(result, finding, temp_keep(text));
}

/* Wherever one way has clearly beaten another, and at a larger size clearly loses to it. */
static void append_crossovers(char **text, const Sizes *read, PairWay a, PairWay b)
{
    Ways both = 1U << a | 1U << b;
    const Size *before = NULL;

    for (const Size *size = read->sizes; size < read->sizes + read->count; size++) {
        Ways leader = leaders(size, both);
        if (leader == both)
            continue;

        bool a_leads = leader == 1U << a;
        if (before && leaders(before, both) != leader)
            text_append(text, "%s%s overtakes %s between %" PRIu64 " and %" PRIu64 " items",
                        *text ? "; " : "", PAIR_WAY_NAMES[a_leads ? a : b],
                        PAIR_WAY_NAMES[a_leads ? b : a], before->items, size->items);
        before = size;
    }
}

static void add_crossovers(ProbeResult *result, const Sizes *read)
{
    char *text = NULL;
    for (PairWay a = 0; a < PAIR_WAY_COUNT; a++) {
        for (PairWay b = a + 1; b < PAIR_WAY_COUNT; b++)
            append_crossovers(&text, read, a, b);
    }
    finding_add_text(result, "pair_crossovers", text ? temp_keep(text) : "none");
}

static cJSON *winners_to_json(const Sizes *read)
{
    cJSON *model = cJSON_CreateObject();
    cJSON *winners = json_set(model, "pair_winners", cJSON_CreateArray());

    for (size_t i = 0; i < read->count; i++) {
        cJSON *entry = json_append_object(winners);
        json_set_number(entry, "items", (double)read->sizes[i].items);
        cJSON *names = json_set(entry, "ways", cJSON_CreateArray());
        for (PairWay way = 0; way < PAIR_WAY_COUNT; way++) {
            if (leaders(&read->sizes[i], ALL_WAYS) >> way & 1)
                json_append_text(names, PAIR_WAY_NAMES[way]);
        }
    }
    return model;
}

void concurrency_analyse_pair(ProbeResult *result)
{
    Sizes read = read_sizes(result);
    if (read.count == 0) {
        variant_add_missing(result, "pair_winner", "pair_sequential");
        variant_add_missing(result, "pair_two_queues", "pair_sequential");
        variant_add_missing(result, "pair_crossovers", "pair_sequential");
        return;
    }

    add_leaders(result, "pair_winner", &read, ALL_WAYS);
    add_leaders(result, "pair_two_queues", &read, TWO_KERNEL_WAYS);
    add_crossovers(result, &read);
    result->model = winners_to_json(&read);
}
