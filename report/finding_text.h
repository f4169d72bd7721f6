/* Findings as people read them. The texts are temporary (see temp.h). */
#pragma once

#include "core/device_record.h"
#include "core/probe_result.h"
#include "core/temp.h"

/* Whole numbers in full, and others to about four digits; never with an exponent or a comma. */
const char *number_text(double value);

/* "132 groups", "69.12 us", or the text of a text finding. The finding must be settled. */
const char *finding_value_text(const Finding *finding);

/* " (68.90 to 69.40)", or an empty text for an exact value. */
const char *interval_text(Estimate estimate);

/* Whether it has no value because the device lacks what it needs. Accepts NULL. */
bool finding_is_unsupported(const Finding *finding);

/* Whether the driver reports another value than the one that was measured. */
bool finding_contradicts_driver(const Finding *finding);

/* The value with its interval and the driver's word, or else why there is none. */
const char *finding_full_text(const Finding *finding);

/* "16 of its 132 compute units" for a part of a card, and else NULL. */
const char *device_part_text(const DeviceRecord *device);
