/* `audit --sweep`: the measured gains of a recording's kernels. */
#pragma once

#include "report/page.h"
#include "report/record.h"
#include "tune/audit/audit.h"

const RecordedModel *audit_recorded_model(const Audit *audit);

/* Replays the kernels that take a notable share of the time, and sets audit->replays. `on_kernel`
 * is called before each. Fails only if this machine lacks the device. */
bool audit_replay(Audit *audit, Catalog *catalog, const RunHeader *header,
                  void (*on_kernel)(const RecordedKernel *kernel), Error *error);

/* For an audit with replays: the GPU time with their changes, and a sentence on that gain, with a
 * space before it. */
double replays_time_after_us(const Audit *audit);
const char *replays_answer(const Audit *audit);

/* These add nothing, or nulls, to an audit with no replays. */
void replays_print(Page *page, const Audit *audit);
void replays_add_kernel(Record *record, const Audit *audit, size_t index);
