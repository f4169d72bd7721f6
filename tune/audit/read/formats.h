/* The readers of each format. Their errors do not name the file. */
#pragma once

#include "tune/audit/read/csv_table.h"

#define NSYS_EXPORT "nsys stats --report cuda_gpu_trace --format csv REPORT"

bool pytorch_read(Source *source, LaunchList *list, Error *error);

extern const CsvFormat nsys_format;
extern const CsvFormat ncu_format;
extern const CsvFormat rocprof_format;
