/* What differs in how results were made: device, driver, host, options, environment and the limits
 * that the driver reports. All of it is temporary (see temp.h). */
#pragma once

#include "core/result.h"
#include "core/temp.h"

typedef struct {
    const char *name;    /* "driver", "options", "CUDA_VISIBLE_DEVICES", "reported clock_mhz" */
    const char **values; /* one for each result; NULL where it has none */
} SetupRow;

typedef struct {
    SetupRow *rows; /* of several results, only those on which they do not all agree */
    size_t row_count;
    size_t result_count;
} Setup;

Setup setup_differences(const Result *const *results, size_t count);

/* Every member of one object, which may be NULL, in the order of the alphabet. */
Setup setup_members(const cJSON *object);
