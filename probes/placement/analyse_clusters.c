/* Which units clusters join, and how many they use. Healthy cards of one model differ in both, so
 * these findings are text. */
#include "probes/placement/placement.h"

#include <math.h>

#include "core/temp.h"
#include "core/text.h"
#include "core/vocabulary.h"

enum {
    MAX_CLUSTER_SIZES = 64
};

/* Says something of the cluster size in one row of "clusters". */
typedef const char *(*Describe)(const ProbeResult *result, size_t row);

static double size_at(const ProbeResult *result, size_t row)
{
    return series_value(probe_result_series(result, "clusters"), row, "cluster_size");
}

/* Replaces sorted values by how often each occurs, and returns how many different ones there were.
 */
static size_t count_repeats(double *values, size_t count)
{
    size_t distinct = 0;
    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count && values[next] == values[first])
            next++;
        values[distinct++] = (double)(next - first);
    }
    return distinct;
}

/* The set of each unit that clusters of this size used, sorted. */
static double *read_sets(const ProbeResult *result, double cluster_size, size_t *count)
{
    const Series *series = probe_result_series(result, "cluster_units");
    double *sets = temp_array(series_rows(series), sizeof *sets);

    *count = 0;
    for (size_t row = 0; row < series_rows(series); row++) {
        double set = series_value(series, row, "set");
        if (series_value(series, row, "cluster_size") == cluster_size && !isnan(set))
            sets[(*count)++] = set;
    }
    stats_sort(sets, *count);
    return sets;
}

/* "2x18 + 5x16 + 8", or plainly "2 sets of 18, 5 of 16, 1 of 8". */
static const char *list_sets(const ProbeResult *result, size_t row, bool plainly)
{
    size_t count = 0;
    double *sizes = read_sets(result, size_at(result, row), &count);
    count = count_repeats(sizes, count);
    stats_sort(sizes, count);

    char *text = NULL;
    for (size_t end = count, first = count; end > 0; end = first) {
        while (first > 0 && sizes[first - 1] == sizes[end - 1])
            first--;

        size_t sets = end - first;
        if (plainly && text)
            text_append(&text, ", %zu of ", sets);
        else if (plainly)
            text_append(&text, "%zu set%s of ", sets, plural(sets));
        else if (sets > 1)
            text_append(&text, "%s%zux", text ? " + " : "", sets);
        else
            text_append(&text, "%s", text ? " + " : "");
        text_append(&text, "%.0f", sizes[first]);
    }

    return text ? temp_keep(text) : "none";
}

static const char *describe_sets(const ProbeResult *result, size_t row)
{
    return list_sets(result, row, false);
}

static const char *describe_sets_plainly(const ProbeResult *result, size_t row)
{
    return list_sets(result, row, true);
}

static size_t units_reached(const ProbeResult *result, size_t row)
{
    size_t count = 0;
    read_sets(result, size_at(result, row), &count);
    return count;
}

static const char *describe_units(const ProbeResult *result, size_t row)
{
    return temp_format("%zu", units_reached(result, row));
}

static const char *describe_at_once(const ProbeResult *result, size_t row)
{
    double units = series_value(probe_result_series(result, "clusters"), row, "units_at_once");
    return isnan(units) ? "refused" : temp_format("%g", units);
}

/* "132 at size 2; 124 at size 3 to 8": consecutive sizes that say the same are named together. */
static const char *list_by_size(const ProbeResult *result, Describe describe,
                                const char *before_size)
{
    size_t rows = series_rows(probe_result_series(result, "clusters"));
    char *text = NULL;

    for (size_t first = 0, next = 1; first < rows; first = next++) {
        const char *words = describe(result, first);
        for (bool same = true; same && next < rows; next += same)
            same = text_equal(words, describe(result, next)) &&
                   size_at(result, next) == size_at(result, next - 1) + 1;

        text_append(&text, "%s%s %s %g", text ? "; " : "", words, before_size,
                    size_at(result, first));
        if (next - first > 1)
            text_append(&text, " to %g", size_at(result, next - 1));
    }
    return temp_keep(text);
}

static bool clusters_settled(const Series *clusters, Error *why_not)
{
    if (!clusters)
        return error_unsupported(why_not, "the device has no clusters");
    if (series_rows(clusters) == 0)
        return error_unsupported(why_not, "the driver refuses every cluster size");
    if (series_rows(clusters) > MAX_CLUSTER_SIZES)
        return error_set(why_not, "there are too many cluster sizes");

    for (size_t row = 0; row < series_rows(clusters); row++) {
        if (!(series_value(clusters, row, "quiet_launches") >= QUIET_CLUSTER_LAUNCHES))
            return error_set(why_not, "clusters kept reaching new units");
    }
    return true;
}

void placement_analyse_clusters(ProbeResult *result)
{
    static const struct {
        const char *finding;
        Describe describe;
    } findings[] = {{"cluster_sets", describe_sets},
                    {"cluster_units", describe_units},
                    {"cluster_units_at_once", describe_at_once}};

    Error why_not;
    bool settled = clusters_settled(probe_result_series(result, "clusters"), &why_not);
    for (size_t i = 0; i < COUNT_OF(findings); i++) {
        const char *text = settled ? list_by_size(result, findings[i].describe, "at size") : NULL;
        if (text)
            finding_add_text(result, findings[i].finding, text);
        else
            finding_add_missing(result, findings[i].finding, &why_not);
    }
}

/* A stored finding may come with any series, or none. */
static bool can_describe(const ProbeResult *result)
{
    Error why_not;
    return clusters_settled(probe_result_series(result, "clusters"), &why_not);
}

const char *placement_plain_cluster_sets(const ProbeResult *result)
{
    return can_describe(result) ? list_by_size(result, describe_sets_plainly, "for clusters of")
                                : NULL;
}

/* Programs use clusters of 2, 4 or 8, so the note is of those that fill the fewest units. */
const char *placement_cluster_surprise(const ProbeResult *result)
{
    static const double USUAL_SIZES[] = {2, 4, 8};

    const Series *clusters = probe_result_series(result, "clusters");
    double units = probe_result_value(result, "units_seen");
    double fewest = units;
    const char *sizes = NULL;

    for (size_t i = 0; i < COUNT_OF(USUAL_SIZES); i++) {
        double filled = series_value(
            clusters, series_find(clusters, "cluster_size", USUAL_SIZES[i]), "units_at_once");
        if (filled > 0 && filled < units && filled <= fewest) {
            sizes = temp_join(filled == fewest ? sizes : NULL, " or ",
                              temp_format("%g", USUAL_SIZES[i]));
            fewest = filled;
        }
    }
    return sizes ? temp_format(TERMS("Clusters of %s work-groups fill only %g of the %g compute "
                                     "units at once."),
                               sizes, fewest, units)
                 : NULL;
}
