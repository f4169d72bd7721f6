/* A result passes only on findings that were set against something else. `compare` and `fleet` both
 * decide here whether enough of a probe's were. */
#pragma once

#include "report/compare/judge.h"

/* The findings that were set against another result or a requirement. Temporary (see temp.h). */
typedef struct {
    const Finding **findings;
    size_t count;
} Witnessed;

void witnessed_add(Witnessed *witnessed, const Finding *finding);

/* MPS may have held the reference back, so it says nothing of a device that ran without. */
bool device_can_witness(const DeviceRecord *reference, const DeviceRecord *judged);

/* Every vital finding needs a witness, and so does one of the probe's timings, since counts say
 * nothing of speed. Returns the first finding that lacks one, or NULL. */
const Finding *first_unwitnessed(const ProbeResult *probe, Witnessed witnessed,
                                 const Criteria *criteria);
