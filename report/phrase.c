#include "report/phrase.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

Phrase phrase_number(double value)
{
    const double digits = 3;
    const double largest_in_full = 1e15;
    const double smallest_in_full = 1e-6;

    Phrase phrase = {""};
    double size = fabs(value);
    if (!(size < largest_in_full) || (size > 0 && size < smallest_in_full)) {
        snprintf(phrase.text, sizeof phrase.text, isnan(value) ? "?" : "%.3g", value);
        return phrase;
    }

    char plain[sizeof phrase.text / 2];
    double decimals = size == floor(size) ? 0 : fmax(digits - 1 - floor(log10(size)), 0);
    snprintf(plain, sizeof plain, "%.*f", (int)decimals, size);

    char *next = stpcpy(phrase.text, value < 0 ? "-" : "");
    size_t whole = strcspn(plain, ".");
    for (size_t i = 0; plain[i]; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            *next++ = ',';
        *next++ = plain[i];
    }
    return phrase;
}

Phrase phrase_time(double time_us)
{
    const double step = 1000;

    const char *unit = time_us >= step * step ? "s" : time_us >= step ? "ms" : "µs";
    double scale = time_us >= step * step ? step * step : time_us >= step ? step : 1;
    Phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.32s %s", phrase_number(time_us / scale).text,
             unit);
    return phrase;
}
