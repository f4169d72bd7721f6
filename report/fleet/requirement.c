#include "report/fleet/requirement.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "report/compare/wording.h"
#include "report/finding_text.h"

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
        .name = text_trim(text_format("%.*s", (int)name_length, text)),
        .relation = find_relation(text + name_length, sign_length),
        .value = text_trim(text_copy(text + name_length + sign_length)),
    };

    char *end = NULL;
    double number = strtod(requirement->value, &end);
    requirement->number = *end || !isfinite(number) ? (double)NAN : number;

    if (*requirement->name && requirement->relation && *requirement->value &&
        !(is_ordering(requirement) && isnan(requirement->number)))
        return true;

    requirement_free(requirement);
    return error_set(error,
                     "'%.100s' is not a finding, a relation and a value; write "
                     "'compute_units=132' or 'peak_gflops>=60000', in quotes",
                     text);
}

void requirement_free(Requirement *requirement)
{
    free(requirement->name);
    free(requirement->value);
    *requirement = (Requirement){0};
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
    return !isnan(number) &&
           (estimate.low <= number && number <= estimate.high) == (relation[0] == '=');
}

static char *shortfall(const Requirement *requirement, Reading reading)
{
    bool failed = reading.probe && reading.probe->status == STATUS_FAILED;
    if (!failed && reading.finding && finding_is_settled(reading.finding) &&
        holds(requirement, reading.finding))
        return NULL;

    bool lacking = !failed && reading.finding && finding_is_unsupported(reading.finding);
    char *text = failed    ? text_copy(reading_state(reading))
                 : lacking ? text_copy(reading.finding->reason)
                           : reading_text(reading);
    text_append(&text, " (required: %s%s%s)", requirement->name, requirement->relation,
                requirement->value);
    if (!lacking && reading.finding && reading.finding->reason)
        text_append(&text, ": %s", reading.finding->reason);
    return text;
}

char *requirement_shortfall(const Requirement *requirement, const Result *result)
{
    bool found = false;
    for (size_t p = 0; p < result->probe_count; p++) {
        const ProbeResult *probe = result->probes[p];
        for (size_t f = 0; f < probe->finding_count; f++) {
            if (!name_is_finding(requirement->name, probe, probe->findings[f]))
                continue;

            char *text = shortfall(requirement, (Reading){probe, probe->findings[f]});
            if (text)
                return text;
            found = true;
        }
    }
    return found ? NULL : shortfall(requirement, (Reading){0});
}
