#include "report/summary/key_findings.h"

#include "report/summary/notes.h"

Reading row_first_reading(const FindingRow *row)
{
    const Reading *reading = row->readings;
    while (reading->finding != row->first)
        reading++;
    return *reading;
}

bool row_is_supported(const FindingRow *row, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (row->readings[i].finding && !reading_is_unsupported(row->readings[i]))
            return true;
    }
    return false;
}

KeyFindings key_findings_of(const Comparison *comparison)
{
    KeyFindings key = {0};
    for (SummaryPart part = SUMMARY_CHIP; part <= SUMMARY_COSTS; part++) {
        for (size_t p = 0; p < comparison->probe_count; p++) {
            const ProbeRow *probe = &comparison->probes[p];
            for (size_t f = 0; f < probe->finding_count; f++) {
                const FindingRow *row = &probe->findings[f];
                Reading first = row_first_reading(row);
                const FindingSpec *spec = reading_spec(first);
                if (spec && spec->summary == part && row_is_supported(row, comparison->count))
                    TEMP_APPEND(key.findings, key.count) = (KeyFinding){row, first, spec};
            }
        }
    }
    return key;
}

const char *key_finding_section(const KeyFinding *finding, const KeyFinding *previous)
{
    static const char *const TITLES[] = {
        [SUMMARY_CHIP] = "Chip", [SUMMARY_THROUGHPUT] = "Peak rates", [SUMMARY_COSTS] = "Costs"};

    SummaryPart part = finding->spec->summary;
    return previous && previous->spec->summary == part ? NULL : TITLES[part];
}

const char *key_value_text(Reading reading)
{
    bool warned = finding_is_settled(reading.finding) && probe_warning(reading.probe);
    return temp_format("%s%s", words_value(reading), warned ? " " WARNING_MARK : "");
}

const char *key_saturates_at_text(Reading reading)
{
    const FindingSpec *spec = reading_spec(reading);
    if (!spec || !spec->saturates_at)
        return NULL;

    Reading point = {reading.probe, probe_result_finding(reading.probe, spec->saturates_at)};
    return finding_is_settled(point.finding) ? words_value(point) : NULL;
}

const char *key_remark_text(Reading reading)
{
    const FindingSpec *spec = reading_spec(reading);
    const char *reported = words_reported(reading);
    const char *saturation = key_saturates_at_text(reading);

    if (reported)
        return temp_format("driver reports %s%s", reported,
                           reading.finding->reported_note ? " (see below)" : "");
    if (saturation)
        return temp_format("saturates at %s", saturation);
    return spec && finding_is_settled(reading.finding) ? terms_of(spec->remark) : NULL;
}
