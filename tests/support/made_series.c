#include "tests/support/made_series.h"

#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "harness/timing/probe_run.h"
#include "harness/timing/variants.h"
#include "tests/support/testing.h"

void add_timing(ProbeResult *result, const char *series, const char *column, double what,
                double time_us, double spread)
{
    Series *found = NULL;
    for (size_t i = 0; i < result->series_count; i++)
        found = text_equal(result->series[i]->name, series) ? result->series[i] : found;

    char *columns = text_format("%s," TIMING_COLUMNS, column);
    found = found ? found : probe_result_add_series(result, series, columns);
    SERIES_ADD(found, what, time_us, time_us * (1 - spread), time_us * (1 + spread));
    free(columns);
}

const char *finding_reason(const ProbeResult *result, const char *name)
{
    assert_non_null(probe_result_finding(result, name));
    return probe_result_finding(result, name)->reason;
}

const char *finding_words(const ProbeResult *result, const char *name)
{
    assert_non_null(probe_result_finding(result, name));
    const char *text = probe_result_finding(result, name)->text;
    return text ? text : "(unsettled)";
}

static void check_analysis(ProbeResult *result)
{
    assert_true(probe_reanalyse(result));
    for (size_t i = 0; i < result->finding_count; i++) {
        const Finding *finding = result->findings[i];
        assert_true(finding_is_settled(finding) != (finding->reason != NULL));
        assert_false(finding->estimate.low < 0);
    }
}

void analyse_damaged(ProbeResult *result)
{
    static const double ABSURD[] = {NAN, 0, -1, 1e300, -1e300, 1e-300};

    for (size_t s = 0; s < result->series_count; s++) {
        Series *series = result->series[s];
        for (size_t cell = 0; cell < series->row_count * series->column_count; cell++) {
            double sound = series->cells[cell];
            for (size_t i = 0; i < COUNT_OF(ABSURD); i++) {
                series->cells[cell] = ABSURD[i];
                check_analysis(result);
            }
            series->cells[cell] = sound;
        }
    }

    for (size_t s = 0; s < result->series_count; s++) {
        result->series[s]->row_count = 0;
        check_analysis(result);
    }
    assert_int_equal(result->status, STATUS_INCONCLUSIVE);
}

const char *declare(ProbeResult *probe, const FindingSpec *spec)
{
    static FindingSpec findings[2];
    static const Probe declared = {.findings = findings};

    findings[0] = *spec;
    probe->declared = &declared;
    return spec->name;
}

bool is_settled_at(const ProbeResult *result, const char *finding, double expected, double share)
{
    double value = probe_result_value(result, finding);
    if (fabs(value - expected) > share * expected)
        fail_msg("%s is %g, not %g", finding, value, expected);
    return !isnan(value);
}
