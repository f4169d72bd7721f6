#include "report/compare/witnesses.h"

void witnessed_add(Witnessed *witnessed, const Finding *finding)
{
    TEMP_APPEND(witnessed->findings, witnessed->count) = finding;
}

static bool is_witnessed(Witnessed witnessed, const Finding *finding)
{
    for (size_t i = 0; i < witnessed.count; i++) {
        if (witnessed.findings[i] == finding)
            return true;
    }
    return false;
}

bool device_can_witness(const DeviceRecord *reference, const DeviceRecord *judged)
{
    return !reference->under_mps || judged->under_mps;
}

const Finding *first_unwitnessed(const ProbeResult *probe, Witnessed witnessed,
                                 const Criteria *criteria)
{
    bool timed = probe_has_timings(probe, criteria);
    const Finding *first = NULL;
    bool found = false;
    for (size_t f = 0; f < probe->finding_count; f++) {
        const Finding *finding = probe->findings[f];
        if (!finding_is_judged(finding) || !finding_is_settled(finding) ||
            criteria_ignore(criteria, probe, finding))
            continue;

        bool seen = is_witnessed(witnessed, finding);
        if (!seen && reading_is_vital((Reading){probe, finding}))
            return finding;
        if (timed && finding_counts_hardware(finding))
            continue;

        first = first ? first : finding;
        found = found || seen;
    }
    return found ? NULL : first;
}
