#include "report/finding_text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/vocabulary.h"

const char *number_text(double value)
{
    const double digits = 4;
    const double max_decimals = 9;

    double decimals = value == floor(value) ? 0 : digits - 1 - floor(log10(fabs(value)));
    return temp_format("%.*f", (int)fmin(fmax(decimals, 0), max_decimals), value);
}

const char *finding_value_text(const Finding *finding)
{
    if (finding->kind == KIND_TEXT)
        return finding->text;

    int length = (int)strlen(finding->unit);
    bool singular = finding->kind == KIND_COUNT && finding->estimate.value == 1 && length > 2 &&
                    finding->unit[length - 1] == 's';
    return temp_format("%s%s%.*s", number_text(finding->estimate.value), length ? " " : "",
                       length - singular, finding->unit);
}

const char *interval_text(Estimate estimate)
{
    if (!(estimate.low < estimate.high))
        return "";
    return temp_format(" (%s to %s)", number_text(estimate.low), number_text(estimate.high));
}

bool finding_is_unsupported(const Finding *finding)
{
    return finding && finding->unsupported;
}

bool finding_contradicts_driver(const Finding *finding)
{
    return finding->reported < finding->estimate.low || finding->reported > finding->estimate.high;
}

static const char *reported_text(const Finding *finding)
{
    if (isnan(finding->reported))
        return "";
    if (finding_contradicts_driver(finding))
        return temp_format(", but the driver reports %s", number_text(finding->reported));
    if (finding_is_settled(finding))
        return ", as reported";
    return temp_format(" (the driver reports %s)", number_text(finding->reported));
}

const char *finding_full_text(const Finding *finding)
{
    if (finding_is_settled(finding))
        return temp_format("%s%s%s%s", finding_value_text(finding),
                           interval_text(finding->estimate), reported_text(finding),
                           finding->host_paced ? ", paced by the host" : "");

    const char *reason = finding->reason ? finding->reason : "no reason was recorded";
    return temp_format("%s%s%s", finding->unsupported ? "" : "inconclusive: ", reason,
                       reported_text(finding));
}

const char *device_part_text(const DeviceRecord *device)
{
    if (device->part_units == 0)
        return NULL;
    return temp_format(TERMS("%" PRIu64 " of its %" PRIu64 " compute units"), device->part_units,
                       device->whole_units);
}
