/* The memory's peak rate alone, for commands that time a user's kernel. */
#pragma once

#include "harness/timing/lab.h"

/* The best GB/s of a few reading, copying and writing kernels, with their work checked. It frees
 * its buffer before it returns, and is `unsupported` if too little memory is free for it. */
bool memory_peak_bandwidth(Lab *lab, double *gbps, Error *error);
