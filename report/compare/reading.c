#include "report/compare/reading.h"

#include "report/finding_text.h"

bool probe_has_status(const ProbeResult *probe, Status status)
{
    return probe && probe->status == status;
}

bool probe_was_held_back(const ProbeResult *probe)
{
    for (size_t i = 0; probe && i < probe->finding_count; i++) {
        if (probe->findings[i]->host_paced)
            return true;
    }
    return false;
}

const FindingSpec *reading_spec(Reading reading)
{
    return reading.probe && reading.finding
               ? probe_finding_spec(reading.probe->declared, reading.finding->name)
               : NULL;
}

const char *probe_state(const ProbeResult *probe)
{
    return probe ? STATUS_NAMES[probe->status] : "missing";
}

const char *reading_state(Reading reading)
{
    if (finding_is_unsupported(reading.finding))
        return STATUS_NAMES[STATUS_UNSUPPORTED];
    if (!probe_has_status(reading.probe, STATUS_OK) || finding_is_settled(reading.finding))
        return probe_state(reading.probe);
    return reading.finding ? STATUS_NAMES[STATUS_INCONCLUSIVE] : "missing";
}

bool reading_is_unsupported(Reading reading)
{
    return finding_is_unsupported(reading.finding) ||
           probe_has_status(reading.probe, STATUS_UNSUPPORTED);
}

bool reading_is_host_paced(Reading reading)
{
    const FindingSpec *spec = reading_spec(reading);
    return spec && spec->host_paced;
}

bool methods_differ(const ProbeResult *a, const ProbeResult *b)
{
    return a && b && a->method_version != b->method_version;
}

bool finding_counts_hardware(const Finding *finding)
{
    return finding && finding->kind == KIND_COUNT && finding->better != BETTER_LOWER;
}

bool finding_is_judged(const Finding *finding)
{
    return finding && finding->kind != KIND_TEXT && finding->better != BETTER_NONE;
}

bool reading_is_vital(Reading reading)
{
    const FindingSpec *spec = reading_spec(reading);
    return finding_is_judged(reading.finding) &&
           (reading.finding->kind == KIND_RATE || finding_counts_hardware(reading.finding)) &&
           (!spec || spec->headline || spec->summary != SUMMARY_NONE);
}
