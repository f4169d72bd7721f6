#include "report/compare/criteria.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"

/* docs/performance.md has the measured spread that these cover. */
static const double RATE_THRESHOLD = 0.05;
static const double OTHER_THRESHOLD = 0.3;

static const double LARGEST_PERCENT = 10000;

bool criteria_add_threshold(Criteria *criteria, const char *text, Error *error)
{
    const char *equals = strrchr(text, '=');
    const char *number = equals ? equals + 1 : text;

    char *end = NULL;
    double percent = strtod(number, &end);
    if (end == number || (*end && !text_equal(end, "%")) || equals == text ||
        !(percent >= 0 && percent <= LARGEST_PERCENT))
        return error_set(error,
                         "'%.100s' is not a percentage from 0 to %g; write 10, rate=3 or "
                         "FINDING=50",
                         text, LARGEST_PERCENT);

    const char *name =
        text_trim(temp_copy(temp_format("%.*s", equals ? (int)(equals - text) : 0, text)));
    TEMP_APPEND(criteria->thresholds, criteria->threshold_count) = (Threshold){name, percent / 100};
    return true;
}

bool name_is_finding(const char *name, const ProbeResult *probe, const Finding *finding)
{
    size_t length = strlen(probe->name);
    bool qualified = strncmp(name, probe->name, length) == 0 && name[length] == '.';
    return text_equal(name, finding->name) ||
           (qualified && text_equal(name + length + 1, finding->name));
}

typedef enum {
    MATCH_NONE,
    MATCH_EVERYTHING,
    MATCH_KIND,
    MATCH_PROBE,
    MATCH_FINDING
} Match;

static Match match(const char *name, const ProbeResult *probe, const Finding *finding)
{
    if (finding && name_is_finding(name, probe, finding))
        return MATCH_FINDING;
    if (text_equal(name, probe->name))
        return MATCH_PROBE;
    if (finding && text_equal(name, KIND_NAMES[finding->kind]))
        return MATCH_KIND;
    return *name ? MATCH_NONE : MATCH_EVERYTHING;
}

double criteria_given_threshold(const Criteria *criteria, const ProbeResult *probe,
                                const Finding *finding)
{
    Match best = MATCH_EVERYTHING;
    double fraction = (double)NAN;
    for (size_t i = 0; i < criteria->threshold_count; i++) {
        Match found = match(criteria->thresholds[i].name, probe, finding);
        if (found >= best) {
            best = found;
            fraction = criteria->thresholds[i].fraction;
        }
    }
    return fraction;
}

double default_threshold(const FindingSpec *spec, FindingKind kind)
{
    if (spec && spec->threshold > 0)
        return spec->threshold;
    return kind == KIND_RATE ? RATE_THRESHOLD : OTHER_THRESHOLD;
}

double criteria_threshold(const Criteria *criteria, const ProbeResult *probe,
                          const Finding *finding)
{
    double given = criteria_given_threshold(criteria, probe, finding);
    const FindingSpec *spec = probe_finding_spec(probe->declared, finding->name);
    return isnan(given) ? default_threshold(spec, finding->kind) : given;
}

bool criteria_ignore(const Criteria *criteria, const ProbeResult *probe, const Finding *finding)
{
    for (size_t i = 0; i < criteria->ignored_count; i++) {
        if (match(criteria->ignored[i], probe, finding) > MATCH_EVERYTHING)
            return true;
    }
    return false;
}
