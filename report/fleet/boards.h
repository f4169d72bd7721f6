/* Counts physical boards, for --expect-cards. A partition of one is judged as a card of its own. */
#pragma once

#include "report/fleet/matching.h"

/* How many boards the cards that are not CPUs stand for: the MIG instances of one count once. */
size_t cards_count_boards(const CardList *list);

/* Whether it is a MIG instance. Results of 0.2.0 and earlier show that only in the device's name.
 */
bool device_is_partition(const DeviceRecord *device);
