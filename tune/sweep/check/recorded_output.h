/* A recorded launch is the reference only once it has done here what it did in the program. */
#pragma once

#include "tune/sweep/check/expected.h"

/* Holds what the reference left against the recorded output. If they differ by more than rounding,
 * the error is `unsupported`, and says where. */
bool recorded_output_check(Expected *expected, Trials *trials, Error *error);

/* Fails, as `unsupported`, with why the reference's output can show no other launch to be right. */
bool recorded_output_refuse(Checked checked, const Argument *owner, Error *error);
