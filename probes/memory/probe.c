#include "probes/memory/parts.h"
#include "report/plots/figure.h"

static const FindingSpec FINDINGS[] = {
    {"read_bandwidth", KIND_RATE, "GB/s", BETTER_HIGHER, .label = "Memory read bandwidth",
     .meaning = "The best rate at which a kernel reads main memory, in 10^9 bytes a second",
     .subject = "The memory's read bandwidth", .saturates_at = "units_to_saturate",
     .threshold = 0.05, .headline = true, .summary = SUMMARY_THROUGHPUT},
    {"write_bandwidth", KIND_RATE, "GB/s", BETTER_HIGHER, .label = "Memory write bandwidth",
     .meaning = "The best rate at which a kernel writes main memory",
     .subject = "The memory's write bandwidth", .threshold = 0.05},
    {"copy_bandwidth", KIND_RATE, "GB/s", BETTER_HIGHER, .label = "Memory copy bandwidth",
     .meaning = "The best rate of a copying kernel, counting the bytes read and those written",
     .subject = "The memory's copy bandwidth", .threshold = 0.05},
    /* These two and cache_bytes are read off a curve of timings, so they have intervals. */
    {"units_to_saturate", KIND_RATIO, "units", BETTER_NONE,
     .label = "Compute units to saturate memory",
     .meaning = "The units that reach 90% of `read_bandwidth`, with one large group on each",
     .subject = "The number of compute units that saturate the memory",
     .sentence = "It takes {} compute unit{s} to reach 90% of the read bandwidth",
     .value_pattern = "{} compute unit{s}", .threshold = 0.25},
    {"items_to_saturate", KIND_RATIO, "items", BETTER_NONE,
     .label = "Work-items to saturate memory",
     .meaning = "The resident items on each unit that reach 90% of `read_bandwidth`, with one load "
                "of 16 bytes in flight for each",
     .subject = "The number of resident work-items per compute unit that saturate the memory",
     .sentence = "With one 16-byte load in flight for each, it takes {} resident work-item{s} per "
                 "compute unit to reach 90% of the read bandwidth",
     .value_pattern = "{} per compute unit", .threshold = 0.25},
    {"latency", KIND_TIME, "ns", BETTER_LOWER, .label = "Memory latency",
     .remark = "a load that misses every cache",
     .meaning = "The time of a dependent load from main memory, on an idle device",
     .subject = "The latency of main memory", .sentence = "A load from main memory takes {}",
     .threshold = 0.1, .headline = true, .summary = SUMMARY_COSTS},
    {"first_cache_bytes", KIND_RATIO, "bytes", BETTER_NONE, .label = "First cache",
     .remark = "L1, for each compute unit",
     .meaning = "The footprint at which the latency is half as long again as at the smallest",
     .subject = "The size of the first cache", .threshold = 0.25},
    {"first_cache_latency", KIND_TIME, "ns", BETTER_LOWER, .label = "First cache latency",
     .meaning = "The time of a dependent load from the first cache",
     .subject = "The latency of the first cache",
     .sentence = "A load from the first cache takes {}", .threshold = 0.15},
    {"cache_bytes", KIND_RATIO, "bytes", BETTER_NONE, .label = "Cache seen by one compute unit",
     .remark = "the last level (L2 or L3)",
     .meaning = "The footprint at which the latency has risen a quarter of the way from the last "
                "cache's to main memory's",
     .subject = "The size of the last-level cache", .reported_words = memory_reported_cache,
     .threshold = 0.25, .summary = SUMMARY_CHIP},
    {"cache_latency", KIND_TIME, "ns", BETTER_LOWER, .label = "Last-level cache latency",
     .meaning = "The time of a dependent load from the last-level cache",
     .subject = "The latency of the last-level cache",
     .sentence = "A load from the last-level cache takes {}", .threshold = 0.15},
    {"far_cache_latency", KIND_TIME, "ns", BETTER_LOWER, .label = "Far cache latency",
     .meaning = "The time of a dependent load on the second plateau of a last-level cache in two "
                "partitions",
     .subject = "The latency of the cache's far partition",
     .sentence = "Past the cache's near partition, a load takes {}", .threshold = 0.15},
    {"cache_bandwidth", KIND_RATE, "GB/s", BETTER_HIGHER,
     .label = "Last-level cache copy bandwidth",
     .meaning =
         "The rate of a copy that fits in the last-level cache, counted like `copy_bandwidth`",
     .subject = "The copy bandwidth of the last-level cache", .threshold = 0.15},
    {"sector_bytes", KIND_COUNT, "bytes", BETTER_NONE, .label = "Memory transaction",
     .meaning = "The bytes that main memory delivers for a load of one word: the stride from which "
                "the useful read rate stops halving",
     .subject = "The size of a memory transaction",
     .sentence = "A load of one word fetches {} from main memory"},
    {0},
};

static const SeriesSpec SERIES[] = {
    {"latency", "bytes,latency_ns,low,high,evicted_ns,evicted_low,evicted_high",
     "The time of a dependent load against the chain's footprint: after a lap of the chain, and "
     "with the chain evicted from the caches."},
    {"by_groups", STREAM_COLUMNS,
     "GB/s against the number of large groups that loop. `operation` is 0 to read, 1 to write and "
     "2 to copy; `item_bytes` are in flight for each item; `resident_groups` were alive at once."},
    {"by_items", STREAM_COLUMNS,
     "The same against the items on each unit. Where `resident_groups` is under `groups`, they did "
     "not all fit."},
    {"by_bytes", STREAM_COLUMNS,
     "The same for kernels with no loop, whose items each move one element of `item_bytes`."},
    {"by_rows", "width,group_size,row_items,gbps,low,high",
     "On a GPU, a copy of a 2D array of `width` 4-byte elements, one for each item, in groups "
     "whose rows have `row_items`. With an odd width, the array's rows start anywhere in a cache "
     "line."},
    {"by_stride", "stride_bytes,gbps,low,high",
     "On a GPU, the useful GB/s of reading one 4-byte word in every `stride_bytes`."},
    {"peak", STREAM_COLUMNS, "The fastest of those launches, timed again at greater length."},
    {"in_cache", STREAM_COLUMNS, "A copy that goes round and round within `in_cache_bytes`."},
    {0},
};

extern const Figure memory_figures[];
extern const struct ProgramSource memory_program;

const Probe memory_probe = {
    .name = "memory",
    .question = "How much work does it take to saturate the memory?",
    .heading = "Memory",
    .report_question = "How fast is the memory, and how much work saturates it?",
    .method = "The memory probe reads, writes and copies incompressible data in a buffer that "
              "outgrows the cache, and checks every word. For latency, one work-item follows a "
              "chain of dependent loads over a growing footprint.",
    .method_version = 2,
    .analyses_earlier_methods = true,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = memory_figures,
    .programs = {{&memory_program, .with_builtins = true}},
    .measure = memory_measure,
    .analyse = memory_analyse,
};
