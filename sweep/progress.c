#include "sweep/progress.h"

#include <stdlib.h>

#include "core/clock.h"
#include "core/json.h"

static const double HEARTBEAT_US = 20e3;

void progress_tell(Progress *progress, SweepPhase phase, long candidate, char *doing)
{
    cJSON *message = cJSON_CreateObject();
    json_set_text(message, "doing", doing);
    json_set_number(message, "phase", phase);
    json_set_number(message, "candidate", (double)candidate);
    json_set(message, "tainted", cJSON_CreateBool(progress->tainted));
    channel_send(progress->channel, message);

    progress->last_told_us = clock_now_us();
    progress->told_candidate = candidate != NO_CANDIDATE;
    free(doing);
}

bool progress_is_due(const Progress *progress)
{
    return progress->told_candidate || clock_now_us() - progress->last_told_us >= HEARTBEAT_US;
}
