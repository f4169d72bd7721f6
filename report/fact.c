#include "report/fact.h"

#include <math.h>

#include "core/text.h"
#include "report/finding_text.h"

void fact_print(FILE *out, const char *label, const char *text)
{
    if (!text)
        return;

    fprintf(out, "  %-*s", FACT_COLUMN - 2, label);
    text_wrap(out, text, FACT_COLUMN, TERMINAL_WIDTH);
}

const char *time_words(Estimate time_us)
{
    const double us_per_ms = 1e3;

    bool long_time = time_us.value >= us_per_ms;
    Estimate time = estimate_scaled(time_us, long_time ? 1 / us_per_ms : 1);

    return temp_format("%s %s%s", number_text(time.value), long_time ? "ms" : "us",
                       interval_text(time));
}

const char *percent_words(double share)
{
    double percent = share < 1 ? fmin(round(100 * share), 99) : 100;
    return temp_format("%s%.0f%%", percent < 1 && share > 0 ? "under " : "",
                       share > 0 ? fmax(percent, 1) : 0);
}
