/* Findings in Prometheus's text format. It allows one value for each metric and set of labels, so
 * of each probe on each card and backend, only the newest result is kept. */
#pragma once

#include <stdio.h>

#include "core/result.h"

typedef struct Metrics Metrics;

Metrics *metrics_new(void);

/* Copies what it needs. Of two results that started in the same second, the later one added counts
 * as newer. */
void metrics_add(Metrics *metrics, const Result *result);

/* How many probes' results gave way to newer ones. */
size_t metrics_superseded(const Metrics *metrics);

void metrics_print(FILE *out, const Metrics *metrics);
void metrics_free(Metrics *metrics);
