#include "sweep/faults.h"

static void keep(Faults *faults, cJSON *verdict)
{
    if (!faults->verdicts)
        faults->verdicts = cJSON_CreateArray();
    cJSON_AddItemToArray(faults->verdicts, verdict);
}

void faults_add_verdict(Faults *faults, const cJSON *message)
{
    keep(faults, cJSON_Duplicate(message, true));
}

static void blame(Faults *faults, long candidate, LaunchVerdict verdict, const char *cause)
{
    cJSON *json = cJSON_CreateObject();
    json_set_number(json, "candidate", (double)candidate);
    json_set_number(json, "verdict", verdict);
    json_set_text(json, "crash", verdict == VERDICT_CRASHED ? cause : NULL);
    keep(faults, json);
    faults->crashes += verdict == VERDICT_CRASHED;
}

bool faults_record(Faults *faults, Activity activity, LaunchVerdict verdict, const char *cause)
{
    /* A launch that passed once may still fault in the timing rounds. */
    const size_t restarts_past_bound = 3;

    if (activity.phase == PHASE_OTHER_INPUT && !faults->given_input_only) {
        faults->given_input_only = true;
        return true;
    }

    bool is_fault = verdict == VERDICT_CRASHED || verdict == VERDICT_HUNG;
    if (is_fault && activity.phase != PHASE_KERNEL && !activity.tainted)
        return false;

    /* After a launch that strayed, a crash counts only when a fresh worker repeats it. */
    size_t number = activity.candidate >= 0 ? (size_t)activity.candidate + 1 : 0;
    bool may_be_innocent =
        verdict == VERDICT_CRASHED && activity.tainted && faults->suspect != number;
    faults->suspect = is_fault && may_be_innocent ? number : 0;
    faults->name_all = faults->name_all || (is_fault && number == 0);
    if (is_fault && number > 0 && !may_be_innocent)
        blame(faults, activity.candidate, verdict, cause);

    if (!faults->past_bound && number > faults->reached)
        faults->reached = number;
    faults->restarts++;
    faults->hangs += verdict == VERDICT_HUNG;
    if (faults->past_bound || faults->restarts >= MAX_RESTARTS || faults->hangs >= MAX_HANGS ||
        (faults->crashes >= MAX_CRASHES_OF_ALL && faults->crashes == faults->reached))
        faults->past_bound++;
    return faults->past_bound <= restarts_past_bound;
}

void faults_instruct(const Faults *faults, cJSON *request)
{
    if (faults->verdicts)
        json_set(request, "verdicts", cJSON_Duplicate(faults->verdicts, true));
    if (faults->suspect)
        json_set_number(request, "first", (double)faults->suspect - 1);
    if (faults->past_bound && faults->reached)
        json_set_number(request, "limit", (double)faults->reached);
    json_set(request, "given_input_only", cJSON_CreateBool(faults->given_input_only));
    json_set(request, "name_all", cJSON_CreateBool(faults->name_all));
}

void faults_clear(Faults *faults)
{
    cJSON_Delete(faults->verdicts);
    *faults = (Faults){0};
}
