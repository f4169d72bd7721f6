#include "report/phrase.h"

#include <math.h>
#include <string.h>

#include "core/temp.h"

const char *phrase_number(double value)
{
    const double digits = 3;
    const double largest_in_full = 1e15;
    const double smallest_in_full = 1e-6;

    double size = fabs(value);
    if (!(size < largest_in_full) || (size > 0 && size < smallest_in_full))
        return isnan(value) ? "?" : temp_format("%.3g", value);

    double decimals = size == floor(size) ? 0 : fmax(digits - 1 - floor(log10(size)), 0);
    const char *plain = temp_format("%.*f", (int)decimals, size);

    char *text = temp_array(2 * strlen(plain) + 2, 1);
    char *next = stpcpy(text, value < 0 ? "-" : "");
    size_t whole = strcspn(plain, ".");
    for (size_t i = 0; plain[i]; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            *next++ = ',';
        *next++ = plain[i];
    }
    return text;
}

const char *phrase_time(double time_us)
{
    const double step = 1000;

    const char *unit = time_us >= step * step ? "s" : time_us >= step ? "ms" : "µs";
    double scale = time_us >= step * step ? step * step : time_us >= step ? step : 1;
    return temp_format("%s %s", phrase_number(time_us / scale), unit);
}
