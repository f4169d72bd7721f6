#include "tune/sweep/faults.h"

#include "core/temp.h"
#include "core/text.h"

static cJSON *set_member(cJSON **object, const char *candidate, cJSON *value)
{
    *object = *object ? *object : cJSON_CreateObject();
    return json_set(*object, candidate, value);
}

void faults_add_verdict(Faults *faults, const cJSON *message)
{
    set_member(&faults->verdicts, json_text(message, "candidate"), cJSON_Duplicate(message, true));
}

static void blame(Faults *faults, const char *candidate, LaunchVerdict verdict, const char *cause)
{
    cJSON *json = set_member(&faults->verdicts, candidate, cJSON_CreateObject());
    json_set_number(json, "verdict", verdict);
    json_set_text(json, "crash", verdict == VERDICT_CRASHED ? cause : NULL);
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
    const char *candidate = activity.candidate;
    bool may_be_innocent =
        verdict == VERDICT_CRASHED && activity.tainted && !text_equal(faults->suspect, candidate);
    faults->suspect = may_be_innocent ? temp_copy(candidate) : NULL;
    faults->name_all = faults->name_all || (is_fault && !candidate);
    if (is_fault && candidate && !may_be_innocent)
        blame(faults, candidate, verdict, cause);

    if (!faults->past_bound && candidate)
        set_member(&faults->struck, candidate, cJSON_CreateTrue());
    faults->any_ran = faults->any_ran || activity.any_ran;
    faults->restarts++;
    faults->hangs += verdict == VERDICT_HUNG;
    if (faults->past_bound || faults->restarts >= MAX_RESTARTS || faults->hangs >= MAX_HANGS ||
        (faults->crashes >= MAX_CRASHES_OF_ALL && !faults->any_ran))
        faults->past_bound++;
    return faults->past_bound <= restarts_past_bound;
}

void faults_instruct(const Faults *faults, cJSON *request)
{
    if (faults->verdicts)
        json_set(request, "verdicts", cJSON_Duplicate(faults->verdicts, true));
    if (faults->past_bound && faults->struck)
        json_set(request, "stop_after", cJSON_Duplicate(faults->struck, true));
    json_set_text(request, "first", faults->suspect);
    json_set(request, "given_input_only", cJSON_CreateBool(faults->given_input_only));
    json_set(request, "name_all", cJSON_CreateBool(faults->name_all));
}

void faults_clear(Faults *faults)
{
    cJSON_Delete(faults->verdicts);
    cJSON_Delete(faults->struck);
    *faults = (Faults){0};
}
