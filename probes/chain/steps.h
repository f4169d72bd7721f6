/* Runs chains of kernels that compute x = (x + b) * a again and again, from x = a. */
#pragma once

#include "probes/chain/chain.h"

enum {
    CHAIN_ITEMS = 4096, /* 16 KiB in each buffer: far less work than the launch costs */
    CHAIN_LENGTH_COUNT = 5,
};

/* In steps, rising from SHORTEST_CHAIN. */
extern const uint32_t CHAIN_LENGTHS[CHAIN_LENGTH_COUNT];

typedef struct Chain Chain;

/* The chain is temporary, and its buffers and queues are released with the device. */
Chain *chain_new(Lab *lab, Error *error);

/* A launch of one work-item that does nothing. */
Launch chain_empty_launch(const Chain *chain);

/* Makes the kernels that LINK_QUEUED and LINK_DEPENDENT are queued behind last about this long. */
bool chain_set_head_start(Chain *chain, double wanted_us, Error *error);

/* Runs the chain of CHAIN_LENGTHS[length] steps, and checks its output. The time is the host's,
 * from the first launch to the end of the wait for the last. A link that the device lacks is
 * `unsupported`. */
bool chain_run(Chain *chain, Link link, size_t length, double *time_us, Error *error);
