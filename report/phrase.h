/* Numbers and times within a sentence. The texts are temporary (see temp.h). */
#pragma once

/* "16,896" or "31.2", and "67.1 µs" or "22.7 ms". */
const char *phrase_number(double value);
const char *phrase_time(double time_us);
