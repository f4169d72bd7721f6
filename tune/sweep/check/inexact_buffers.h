/* Looks for dropped items in the outputs that quarters do not make exact, such as a softmax or a
 * norm: on zeros, and on inputs that are mostly zeros. */
#pragma once

#include "tune/sweep/check/inquiry.h"

/* Leaves one of those inputs loaded. */
bool inexact_buffers_compare(Inquiry *inquiry, Error *error);
