/* One launch of a streaming kernel, and the tally that shows that such launches did their work. */
#pragma once

#include "probes/memory/streams.h"

/* A stream with no loop grows by this many groups, of which one reports to the tally: atomics from
 * all of them would be slower than the memory. */
enum {
    GROUPS_PER_BATCH = 256
};

/* As in kernel.cl. */
typedef struct {
    uint32_t turns_done;
    uint32_t wrong_items;
    uint32_t alive;
    uint32_t most_alive;
} Tally;

typedef struct {
    Stream stream;
    size_t amount;         /* turns, or batches of groups where there is no loop */
    uint64_t target_bytes; /* where the region that it reads or writes begins */
    uint64_t start_bytes;  /* within that region */
    uint32_t key;
} Pass;

uint64_t pass_groups(const Pass *pass);
uint64_t pass_bytes(const Pass *pass);
bool pass_run(Streamer *streamer, const Pass *pass, double *time_us, Error *error);

/* The kernel is created on first use. */
Kernel *stream_kernel(Streamer *streamer, Stream stream, Error *error);

/* tally_check() checks all passes since the tally was cleared, and then clears it. */
bool tally_clear(Streamer *streamer, Error *error);
bool tally_check(Streamer *streamer, Tally *tally, Error *error);
