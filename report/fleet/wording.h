/* Cards, groups and departures as people read them. The texts are temporary (see temp.h). */
#pragma once

#include "report/fleet/usual.h"

/* The host's label, or the file of an anonymous result. */
const char *result_host(const Result *result);

/* The host and the device's place: "node17, UUID". */
const char *result_card_name(const Result *result);

/* "Model X (cuda)", and with ": 200 cards". */
const char *group_name(const Group *group);
const char *group_title(const Group *group);

/* "cuda saturation.compute_units: 130 groups (usually 132 groups)" */
const char *departure_text(const Departure *departure);

/* "saturation.compute_units" */
const char *usual_name(const UsualFinding *usual);
