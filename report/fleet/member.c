#include "report/fleet/member.h"

#include <math.h>
#include <string.h>

#include "core/text.h"

static int order(double a, double b)
{
    return isnan(a) || isnan(b) ? !isnan(a) - !isnan(b) : (a > b) - (a < b);
}

int probe_order(const ProbeResult *a, const ProbeResult *b)
{
    int sign = order(a->status, b->status);
    sign = sign ? sign : order(a->method_version, b->method_version);
    for (size_t f = 0; !sign && f < a->finding_count && f < b->finding_count; f++)
        sign = order(a->findings[f]->estimate.value, b->findings[f]->estimate.value);
    return sign ? sign : order((double)a->finding_count, (double)b->finding_count);
}

int run_order(const Run *a, const Run *b)
{
    int sign = order(a->time, b->time);
    sign = sign ? sign : strcmp(a->result->label, b->result->label);
    sign = sign ? sign : strcmp(a->result->run_id, b->result->run_id);
    for (size_t p = 0; !sign && p < a->result->probe_count && p < b->result->probe_count; p++)
        sign = probe_order(a->result->probes[p], b->result->probes[p]);
    return sign ? sign : order((double)a->result->probe_count, (double)b->result->probe_count);
}

void history_add(History *history, Run run)
{
    TEMP_APPEND(history->runs, history->count) = run;
    size_t at = history->count - 1;
    for (; at > 0 && run_order(&history->runs[at - 1], &run) > 0; at--)
        history->runs[at] = history->runs[at - 1];
    history->runs[at] = run;
}

bool is_same_run(const Run *a, const Run *b)
{
    return a->time == b->time && text_equal(a->result->run_id, b->result->run_id);
}

void history_add_once(History *history, const Run *run)
{
    for (size_t i = history->count; i > 0 && history->runs[i - 1].time >= run->time; i--) {
        if (is_same_run(&history->runs[i - 1], run))
            return;
    }
    history_add(history, *run);
}

bool probe_is_user_launch(const ProbeResult *probe)
{
    return probe->declared && !probe->declared->measure && !probe->declared->measure_set;
}

bool result_is_user_launch(const Result *result)
{
    return result->probe_count == 1 && probe_is_user_launch(result->probes[0]);
}

const Result *member_identity(const Member *member)
{
    const History *history = member->current.count > 0 ? &member->current : &member->earlier;
    return history->runs[history->count - 1].result;
}

static const Result *source_of(const History *history, const ProbeResult *probe)
{
    for (size_t i = history->count; probe && i > 0; i--) {
        if (result_probe(history->runs[i - 1].result, probe->name) == probe)
            return history->runs[i - 1].result;
    }
    return NULL;
}

const DeviceRecord *member_device(const Member *member, const ProbeResult *probe)
{
    const Result *source = source_of(&member->sources, probe);
    source = source ? source : source_of(&member->earlier, probe);
    return &(source ? source : member_identity(member))->device;
}

History member_history(const Member *member)
{
    History all = {0};
    for (size_t i = 0; i < member->earlier.count; i++)
        history_add_once(&all, &member->earlier.runs[i]);
    for (size_t i = 0; i < member->current.count; i++)
        history_add_once(&all, &member->current.runs[i]);
    return all;
}

Departure *member_depart(Member *member, Concern concern, const char *against, const char *probe,
                         const char *finding, const char *text)
{
    Departure *departure = &TEMP_APPEND(member->departures, member->departure_count);
    *departure = (Departure){concern, against, temp_join(probe, ".", finding), .text = text,
                             .device = &member_identity(member)->device};
    member->gravest = concern > member->gravest ? concern : member->gravest;
    return departure;
}

Concern member_concern(const Member *member, const char *probe, const char *finding)
{
    size_t length = strlen(probe);
    Concern gravest = CONCERN_NONE;
    for (size_t d = 0; d < member->departure_count; d++) {
        const char *subject = member->departures[d].subject;
        if (strncmp(subject, probe, length) == 0 && subject[length] == '.')
            subject += length + 1;
        if (text_equal(subject, finding ? finding : probe) &&
            member->departures[d].concern > gravest)
            gravest = member->departures[d].concern;
    }
    return gravest;
}
