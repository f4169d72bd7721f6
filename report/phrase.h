/* Numbers and times within a sentence. */
#pragma once

typedef struct {
    char text[48];
} Phrase;

/* "16,896" or "31.2", and "67.1 µs" or "22.7 ms". */
Phrase phrase_number(double value);
Phrase phrase_time(double time_us);
