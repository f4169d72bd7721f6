/* A sweep's verdicts in words, for its text, its JSON and its result. Every text is temporary, and
 * in the vocabulary that is in use. */
#pragma once

#include "tune/sweep/result/swept.h"

/* "16x16", "16x16 with TILE=16", or "the driver's choice". */
const char *sweep_words_launch(SweptLaunch launch);

/* Adds a launch to a list, which names the first few and then counts the rest. Starts as {0}. */
typedef struct {
    const char *text;
    size_t named;
    size_t count;
} LaunchNames;

void launch_names_add(LaunchNames *names, SweptLaunch launch);
const char *launch_names_text(LaunchNames names);

/* "reference", "agreement" or "unverified"; and what that rests on, or lacks, as a clause. */
const char *sweep_checked_name(Checked checked);
const char *sweep_words_checked(const ProbeResult *probe, const SweptSize *size);

/* The option that might make the launches agree, as in "--compare 2=sum", and a sentence that says
 * when to use it. Both are NULL if there is none. */
const char *sweep_hint_option(const SweptSize *size);
const char *sweep_words_hint(const ProbeResult *probe, const SweptSize *size);

/* For scripts: "wrong_output", "crashed" and so on. */
const char *sweep_verdict_name(LaunchVerdict verdict);

/* The launches with this verdict, what they did and what to do about it; NULL if there are none. */
const char *sweep_words_rejected(const ProbeResult *probe, const SweptSize *size,
                                 LaunchVerdict verdict);

/* Why the sweep ended at its unsolved size. */
const char *sweep_words_none_right(const ProbeResult *probe, const SweptSize *size);

/* For a size at which the driver's choice was not timed. */
const char *sweep_why_no_driver(const ProbeResult *probe, const SweptSize *size);

/* "the driver's choice" or "your launch". */
const char *sweep_words_baseline(const SweptSize *size);

/* What sums a size up: one sentence, or where there is no winner, also what would settle it. */
const char *sweep_words_conclusion(const ProbeResult *probe, const SweptSize *size);
