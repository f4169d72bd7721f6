#include "report/fleet/requirement.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "report/compare/wording.h"

static const char SIGNS[] = "=!<>";

static const char *find_relation(const char *signs, size_t length)
{
    static const char *const RELATIONS[] = {"=", "!=", "<", "<=", ">", ">="};

    for (size_t i = 0; i < COUNT_OF(RELATIONS); i++) {
        if (strlen(RELATIONS[i]) == length && strncmp(signs, RELATIONS[i], length) == 0)
            return RELATIONS[i];
    }
    return length == 2 && strncmp(signs, "==", 2) == 0 ? "=" : NULL;
}

static bool is_ordering(const Requirement *requirement)
{
    return strpbrk(requirement->relation, "<>") != NULL;
}

bool requirement_parse(const char *text, Requirement *requirement, Error *error)
{
    size_t name_length = strcspn(text, SIGNS);
    size_t sign_length = strspn(text + name_length, SIGNS);
    *requirement = (Requirement){
        .name = text_trim(temp_copy(temp_format("%.*s", (int)name_length, text))),
        .relation = find_relation(text + name_length, sign_length),
        .value = text_trim(temp_copy(text + name_length + sign_length)),
    };

    char *end = NULL;
    double number = strtod(requirement->value, &end);
    requirement->number = *end || !isfinite(number) ? (double)NAN : number;

    if (*requirement->name && requirement->relation && *requirement->value &&
        !(is_ordering(requirement) && isnan(requirement->number)))
        return true;

    return error_set(error,
                     "'%.100s' is not a finding, a relation and a value; write "
                     "'compute_units=132' or 'peak_gflops>=60000', in quotes",
                     text);
}

static bool holds(const Requirement *requirement, const Finding *finding)
{
    const char *relation = requirement->relation;
    double number = requirement->number;
    Estimate estimate = finding->estimate;

    if (is_ordering(requirement))
        return (relation[0] == '<' ? estimate.value < number : estimate.value > number) ||
               (relation[1] == '=' && estimate.value == number);
    if (finding->text)
        return text_equal(finding->text, requirement->value) == (relation[0] == '=');

    /* A wide interval does not make a value equal to one that is far from it. */
    bool equal = estimate.low <= number && number <= estimate.high &&
                 fabs(estimate.value - number) <= GROSS_LOSS * fabs(number);
    return !isnan(number) && equal == (relation[0] == '=');
}

static void check_reading(Member *member, const Requirement *requirement, Reading reading)
{
    bool failed = probe_has_status(reading.probe, STATUS_FAILED);
    bool has_value = !failed && reading.finding && finding_is_settled(reading.finding);
    if (has_value && holds(requirement, reading.finding)) {
        const Finding *finding = reading.finding;
        if (strchr(finding->better == BETTER_LOWER ? "<=" : ">=", *requirement->relation)) {
            witnessed_add(&member->witnessed, finding);
            member->speed_required |= (finding->kind == KIND_RATE || finding->kind == KIND_TIME) &&
                                      finding_is_judged(finding) && !reading_is_host_paced(reading);
        }
        return;
    }

    const char *text = temp_format("%s (required: %s%s%s)",
                                   failed ? reading_state(reading) : reading_value_text(reading),
                                   requirement->name, requirement->relation, requirement->value);
    text = temp_join(text, ": ",
                     failed && reading.finding ? reading.finding->reason : reading_reason(reading));

    Judgement shortfall = {.concern = CONCERN_NOT_JUDGED, .advice = "run it again"};
    if (has_value)
        shortfall = judgement_excused((Judgement){.concern = CONCERN_ALARM}, reading, (Reading){0},
                                      true, member_device(member, reading.probe));

    member_depart(member, shortfall.concern, "required", requirement->name, NULL,
                  temp_join(text, "; ", shortfall.advice));
}

void depart_from_requirement(Member *member, const Requirement *requirement)
{
    bool found = false;
    for (size_t p = 0; p < member->result->probe_count; p++) {
        const ProbeResult *probe = member->result->probes[p];
        for (size_t f = 0; f < probe->finding_count; f++) {
            if (name_is_finding(requirement->name, probe, probe->findings[f])) {
                check_reading(member, requirement, (Reading){probe, probe->findings[f]});
                found = true;
            }
        }
    }
    if (!found)
        check_reading(member, requirement, (Reading){0});
}
