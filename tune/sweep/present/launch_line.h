/* The best launch as the host's code, ready to paste. */
#pragma once

#include "tune/sweep/result/swept.h"

/* One statement on each line, in which "..." stands for the kernel's arguments. It is a temporary
 * string. The size must have a winner. */
const char *sweep_launch_code(const ProbeResult *probe, const SweptSize *size);
