/* Cards, groups and departures as people read them. Every text is the caller's to free(). */
#pragma once

#include "report/fleet/usual.h"

/* The host's label, or the file of an anonymous result. Not a copy. */
const char *result_host(const Result *result);

/* The host and the device's place: "node17, UUID". */
char *result_card_name(const Result *result);

/* "Model X (cuda)", and with ": 200 cards". */
char *group_name(const Group *group);
char *group_title(const Group *group);

/* "cuda saturation.compute_units: 130 groups (usually 132 groups)" */
char *departure_text(const Member *member, const Departure *departure);

typedef struct {
    char **texts;
    size_t count;
} Sentences;

/* One for each finding that got worse across the group. */
Sentences group_shifts(const Group *group);
void sentences_free(Sentences *sentences);
