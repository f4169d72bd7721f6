/* Which results come from one host, one card or one driver. */
#pragma once

#include "core/result.h"

/* Whether the device's UUID, if it has one, is known to belong to no card of another host. */
bool uuid_is_unique(const DeviceRecord *device);

/* A text by which to sort results into hosts: the label, or the run of an anonymous result. */
const char *result_host_key(const Result *result);

/* By label, or by a UUID that only one card has at one PCI address. An anonymous result shares its
 * host only with the rest of its run. */
bool results_share_host(const Result *a, const Result *b);

/* Whether two runs found different cards at one PCI address. One label then proves no common host:
 * virtual machines and containers often have the same name. */
bool results_clash_at_address(const Result *a, const Result *b);

/* Whether they came through the same backend and platform, on as many units of a card. */
bool results_share_backend(const Result *a, const Result *b);

/* By UUID, else by host and PCI address, else by host and device id. Across platforms, where ids
 * differ, the device's name stands in for the id. */
bool results_share_card(const Result *a, const Result *b);
