/* A sweep's findings in words, for its text, its JSON and its result. They are OpenCL's words in
 * full, for vocabulary_apply(). Each `char *` is the caller's to free(). */
#pragma once

#include "sweep/series.h"

/* "16x16", "16x16 with TILE=16", or "the driver's choice". */
char *sweep_words_launch(SweptLaunch launch);

/* "reference", "agreement" or "unverified"; and what that rests on, as a clause. */
const char *sweep_checked_name(Checked checked);
char *sweep_words_checked(const ProbeResult *probe, const SweptSize *size);

/* For scripts: "wrong_output", "crashed" and so on. */
const char *sweep_verdict_name(LaunchVerdict verdict);

/* The launches with this verdict, what they did and what to do about it; NULL if there are none. */
char *sweep_words_rejected(const ProbeResult *probe, const SweptSize *size, LaunchVerdict verdict);

/* Why the sweep ended at its unsolved size. */
char *sweep_words_none_right(const ProbeResult *probe, const SweptSize *size);

/* For a size at which the driver's choice was not timed. */
const char *sweep_why_no_driver(const ProbeResult *probe, const SweptSize *size);

/* The one sentence that sums a size up. */
char *sweep_words_conclusion(const ProbeResult *probe, const SweptSize *size);

/* The best launch as a line of the host's code. */
char *sweep_launch_line(const ProbeResult *probe, const SweptSize *size);

/* Whether CUDA's occupancy API stands in for a driver's choice. */
bool sweep_is_cuda(const ProbeResult *probe);
