#include "tune/sweep/job/progress.h"

#include "core/clock.h"
#include "core/json.h"

static const double HEARTBEAT_US = 20e3;

void progress_tell(Progress *progress, SweepPhase phase, bool names_candidate, const char *doing)
{
    cJSON *message = cJSON_CreateObject();
    json_set_text(message, "doing", doing);
    json_set_number(message, "phase", phase);
    json_set(message, "names_candidate", cJSON_CreateBool(names_candidate));
    json_set(message, "any_ran", cJSON_CreateBool(progress->any_ran));
    json_set(message, "tainted", cJSON_CreateBool(progress->tainted));
    channel_send(progress->channel, message);

    progress->last_told_us = clock_now_us();
    progress->told_candidate = names_candidate;
}

bool progress_is_due(const Progress *progress)
{
    return progress->told_candidate || clock_now_us() - progress->last_told_us >= HEARTBEAT_US;
}
