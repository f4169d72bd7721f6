#include "report/compare/criteria.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/integers.h"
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
    const FindingSpec *spec = finding ? probe_finding_spec(probe->declared, finding->name) : NULL;
    if (spec && spec->only_noted)
        return true;

    for (size_t i = 0; i < criteria->ignored_count; i++) {
        if (match(criteria->ignored[i], probe, finding) > MATCH_EVERYTHING)
            return true;
    }
    return false;
}

enum {
    LONGEST_NAME = 100
};

typedef struct {
    const char *name;
    uint64_t distance;
} Nearest;

/* Levenshtein's, ignoring case, but what is left off the end of `known` costs less than a typo. */
static uint64_t edit_distance(const char *typed, const char *known)
{
    const uint64_t typo = 4;

    size_t length = strnlen(known, LONGEST_NAME);
    uint64_t row[LONGEST_NAME + 1];
    for (size_t k = 0; k <= length; k++)
        row[k] = k * typo;

    for (size_t t = 0; typed[t] && t < LONGEST_NAME; t++) {
        uint64_t diagonal = row[0];
        row[0] += typo;
        for (size_t k = 1; k <= length; k++) {
            bool same = tolower((unsigned char)typed[t]) == tolower((unsigned char)known[k - 1]);
            uint64_t replaced = diagonal + (same ? 0 : typo);
            diagonal = row[k];
            row[k] = min_u64(replaced, min_u64(row[k], row[k - 1]) + typo);
        }
    }

    uint64_t best = row[length];
    for (size_t k = 0; k < length; k++)
        best = min_u64(best, row[k] + (length - k));
    return best;
}

static void consider(Nearest *nearest, const char *typed, const char *known)
{
    uint64_t distance = edit_distance(typed, known);
    if (!nearest->name || distance < nearest->distance)
        *nearest = (Nearest){known, distance};
}

static bool probe_has_name(const ProbeResult *probe, const char *name, bool or_probe)
{
    for (size_t f = 0; f < probe->finding_count; f++) {
        if (name_is_finding(name, probe, probe->findings[f]))
            return true;
    }
    return or_probe && text_equal(name, probe->name);
}

static void consider_probe(Nearest *nearest, const ProbeResult *probe, const char *name,
                           bool or_probe)
{
    if (or_probe)
        consider(nearest, name, probe->name);
    for (size_t f = 0; f < probe->finding_count; f++) {
        const char *finding = probe->findings[f]->name;
        consider(nearest, name, temp_join(strchr(name, '.') ? probe->name : NULL, ".", finding));
    }
}

const char *name_complaint(const char *name, bool or_probe, const Result *const *results,
                           size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t p = 0; p < results[i]->probe_count; p++) {
            if (probe_has_name(results[i]->probes[p], name, or_probe))
                return NULL;
        }
    }

    Nearest nearest = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t p = 0; p < results[i]->probe_count; p++)
            consider_probe(&nearest, results[i]->probes[p], name, or_probe);
    }

    const char *text =
        temp_format("no result has a %sfinding '%.100s'", or_probe ? "probe or " : "", name);
    if (nearest.name)
        temp_append(&text, "; the nearest is '%s'", nearest.name);
    return text;
}
