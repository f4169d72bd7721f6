/* Findings in plain words. Each text is the caller's to free(). */
#pragma once

#include "report/compare/comparison.h"
#include "report/plots/style.h"

/* The probe's heading, the question that it answers, and what a finding is about. */
char *words_heading(const ProbeRow *row, Vocabulary vocabulary);
char *words_question(const ProbeRow *row, Vocabulary vocabulary);
char *words_subject(const Probe *probe, const Finding *finding, Vocabulary vocabulary);

/* "16,896", "67.1 µs", "31.2×", or the text. The finding must be settled. */
char *words_value(const Probe *probe, const Finding *finding, Vocabulary vocabulary);

/* The finding, or why it is inconclusive. */
char *words_sentence(const Probe *probe, const Finding *finding, Vocabulary vocabulary);

/* How the driver's word differs from the measurement; NULL if it does not. */
char *words_disagreement(const Probe *probe, const Finding *finding, Vocabulary vocabulary);

/* Why the probe is not ok; NULL if it is. */
char *words_status(const ProbeResult *probe);

bool words_is_headline(const Probe *probe, const Finding *finding);

/* Takes `text` over, and returns it with one full stop at its end. */
char *words_full_stop(char *text);
