#pragma once

#include "core/json.h"

/* Puts "[hidden]" in place of each path, UUID and PCI address in the strings within `json`.
 * Pointers to those strings do not survive. */
void json_anonymize(cJSON *json);

/* The text that replaces each private part. */
#define HIDDEN "[hidden]"
