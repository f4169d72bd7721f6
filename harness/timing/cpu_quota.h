/* A container's CPU quota. Under one, a short burst runs on every CPU and then the process is held
 * back, so timings would show CPUs that it cannot keep. */
#pragma once

/* In CPUs: the tightest quota of the process's control groups, or infinity. `root` is "", but in
 * tests. */
double cpu_quota(const char *root);

/* Confines every thread of this process to as many CPUs as its quota pays for in full. */
void cpu_quota_respect(void);
