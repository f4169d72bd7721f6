/* How to launch on a device, for the end of its summary. */
#pragma once

#include "core/result.h"
#include "core/text_list.h"

/* Up to three sentences of at most 76 columns, as many as the result supports. */
TextList advise_summary(const Result *result);
