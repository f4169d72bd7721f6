/* Which results come from one host, one card or one driver. */
#pragma once

#include "core/result.h"

/* By label, or by a UUID that only one card has at one PCI address. An anonymous result shares its
 * host only with the rest of its run. */
bool results_share_host(const Result *a, const Result *b);

/* Whether they came through the same backend and platform, on as many units of a card. */
bool results_share_backend(const Result *a, const Result *b);

/* By UUID, else by host and PCI address, else by host and device id. Across platforms, where ids
 * differ, the device's name stands in for the id. */
bool results_share_card(const Result *a, const Result *b);
