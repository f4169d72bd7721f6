/* run --expect-gpus: a host that has lost a card must not look healthy. */
#pragma once

#include "harness/workers/catalog.h"

/* The physical GPUs among the selected devices. A card counts once, however many backends,
 * platforms and partitions show it. Where drivers give no UUID or address, it errs low. */
size_t selection_count_gpus(Selection selection);

/* False, with a message, if there are fewer than `expected`. */
bool selection_has_gpus(Selection selection, uint64_t expected, Error *error);
