#include "report/finding_text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "core/vocabulary.h"

char *number_text(double value)
{
    const double digits = 4;
    const double max_decimals = 9;

    double decimals = value == floor(value) ? 0 : digits - 1 - floor(log10(fabs(value)));
    return text_format("%.*f", (int)fmin(fmax(decimals, 0), max_decimals), value);
}

static void append_number(char **text, const char *before, double value, const char *after)
{
    char *number = number_text(value);
    text_append(text, "%s%s%s", before, number, after);
    free(number);
}

char *finding_value_text(const Finding *finding)
{
    if (finding->kind == KIND_TEXT)
        return text_copy(finding->text);

    char *text = number_text(finding->estimate.value);
    size_t length = strlen(finding->unit);
    bool singular = finding->kind == KIND_COUNT && finding->estimate.value == 1 && length > 2 &&
                    finding->unit[length - 1] == 's';
    if (length > 0)
        text_append(&text, " %.*s", (int)(singular ? length - 1 : length), finding->unit);
    return text;
}

bool finding_is_unsupported(const Finding *finding)
{
    return finding && finding->unsupported;
}

bool finding_contradicts_driver(const Finding *finding)
{
    return finding->reported < finding->estimate.low || finding->reported > finding->estimate.high;
}

char *finding_full_text(const Finding *finding)
{
    char *text = NULL;
    if (finding_is_settled(finding)) {
        text = finding_value_text(finding);
    } else {
        const char *reason = finding->reason ? finding->reason : "no reason was recorded";
        text = text_format("%s%s", finding_is_unsupported(finding) ? "" : "inconclusive: ", reason);
    }

    if (finding->estimate.low < finding->estimate.high) {
        append_number(&text, " (", finding->estimate.low, " to ");
        append_number(&text, "", finding->estimate.high, ")");
    }

    if (finding_contradicts_driver(finding))
        append_number(&text, ", but the driver reports ", finding->reported, "");
    else if (!isnan(finding->reported) && finding_is_settled(finding))
        text_append(&text, ", as reported");
    else if (!isnan(finding->reported))
        append_number(&text, " (the driver reports ", finding->reported, ")");
    return text;
}

char *device_part_text(const DeviceRecord *device)
{
    if (device->part_units == 0)
        return NULL;
    return text_format(TERMS("%" PRIu64 " of its %" PRIu64 " compute units"), device->part_units,
                       device->whole_units);
}
