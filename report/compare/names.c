#include "report/compare/names.h"

#include <ctype.h>
#include <string.h>

#include "core/integers.h"
#include "core/text.h"
#include "report/compare/criteria.h"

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
