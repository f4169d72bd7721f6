/* Reads the units from the series, and sorts them into partitions by their latencies. */
#include "probes/topology/topology.h"

#include <math.h>
#include <stdlib.h>

#include "core/temp.h"

/* Two units are linked if their latencies differ, as a root mean square over the lines, by less
 * than a share of the usual latency. Places within one partition differ by up to a tenth, and a
 * line in another partition is at least half as far again. Partitions count only if both of these
 * shares give the same ones. */
static const double TIGHT_LINK = 0.18;
static const double LOOSE_LINK = 0.30;

double chip_cycles(const ChipUnit *unit, size_t line)
{
    return fmin(unit->cycles[0][line], unit->cycles[1][line]);
}

static double set_of(const ProbeResult *result, const char *name, double unit)
{
    const Series *series = probe_result_series(result, name);
    double set = series_value(series, series_find(series, "unit", unit), "set");
    return isnan(set) ? HUGE_VAL : set;
}

/* The series has each pass in turn, with the same units by rising id. */
static bool read_units(const ProbeResult *result, Chip *chip)
{
    if (!json_text(result->parameters, "unit_id"))
        return error_unsupported(&chip->why_not, "a kernel cannot read its compute unit's id");

    const Series *series = probe_result_series(result, "latency");
    size_t count = series_rows(series) / TOPOLOGY_PASSES;
    if (count == 0 || count > TOPOLOGY_MAX_UNITS)
        return error_set(&chip->why_not, "the result holds no usable measurement of it");

    chip->units = temp_array(count, sizeof *chip->units);
    for (size_t row = 0; row < series_rows(series); row++) {
        size_t pass = row / count;
        ChipUnit *unit = &chip->units[row % count];
        double id = series_value(series, row, "unit");
        if (pass == 0)
            *unit = (ChipUnit){id, .within = {HUGE_VAL, set_of(result, "cluster_sets", id),
                                              set_of(result, "pairs", id)}};
        if (pass >= TOPOLOGY_PASSES || series_value(series, row, "pass") != (double)pass ||
            id != unit->id || !(id >= 0) || (unit > chip->units && id <= unit[-1].id))
            return error_set(&chip->why_not, "the two passes reached different compute units");

        for (size_t line = 0; line < TOPOLOGY_LINES; line++)
            unit->cycles[pass][line] = series_value(series, row, temp_format("line_%zu", line));
    }

    /* One id may be that of a register which the chip never sets. */
    double timed = probe_result_parameter(result, "units");
    if (isnan(timed) && count == 1)
        return error_set(&chip->why_not, "every work-group read the same compute unit id");
    if (!isnan(timed) && timed != (double)count)
        return error_set(&chip->why_not,
                         "kernels read %zu compute unit ids, but timing counts %g compute units",
                         count, timed);

    chip->count = count;
    return true;
}

/* Each pass of each unit is a point of its own, so noise shows as a unit in two partitions. */
static const double *point_at(const Chip *chip, size_t point)
{
    return chip->units[point / TOPOLOGY_PASSES].cycles[point % TOPOLOGY_PASSES];
}

static double distance(const double *one, const double *other)
{
    double sum = 0;
    for (size_t line = 0; line < TOPOLOGY_LINES; line++)
        sum += (one[line] - other[line]) * (one[line] - other[line]);
    return sqrt(sum / TOPOLOGY_LINES);
}

/* For each point, the first point that a chain of links joins it to. */
static size_t *link_points(const Chip *chip, double longest_link)
{
    size_t count = chip->count * TOPOLOGY_PASSES;
    size_t *first = temp_array(count, sizeof *first);
    for (size_t point = 0; point < count; point++) {
        first[point] = point;
        for (size_t other = 0; other < point; other++) {
            size_t kept = first[other] < first[point] ? first[other] : first[point];
            size_t merged = first[other] + first[point] - kept;
            if (kept == merged ||
                distance(point_at(chip, point), point_at(chip, other)) > longest_link)
                continue;
            for (size_t i = 0; i <= point; i++)
                first[i] = first[i] == merged ? kept : first[i];
        }
    }
    return first;
}

/* NaN if any latency is missing. */
static double mean_cycles(const Chip *chip)
{
    double sum = 0;
    for (const ChipUnit *unit = chip->units; unit < chip->units + chip->count; unit++) {
        for (size_t line = 0; line < TOPOLOGY_LINES; line++) {
            bool sound = unit->cycles[0][line] > 0 && unit->cycles[1][line] > 0;
            sum += sound ? chip_cycles(unit, line) : (double)NAN;
        }
    }
    return sum / (double)(chip->count * TOPOLOGY_LINES);
}

static bool share_cluster(const ChipUnit *one, const ChipUnit *other)
{
    for (ChipLevel level = LEVEL_CLUSTER_SET; level < LEVEL_COUNT; level++) {
        if (!isinf(one->within[level]) && one->within[level] == other->within[level])
            return true;
    }
    return false;
}

static bool links_are_sound(Chip *chip, const size_t *tight, const size_t *loose)
{
    for (size_t unit = 0; unit < chip->count; unit++) {
        if (tight[unit * TOPOLOGY_PASSES] != tight[unit * TOPOLOGY_PASSES + 1])
            return error_set(&chip->why_not, "a compute unit's latencies did not repeat");
    }

    for (size_t unit = 0; unit < chip->count; unit++) {
        size_t partition = tight[unit * TOPOLOGY_PASSES];
        if (partition != loose[unit * TOPOLOGY_PASSES])
            return error_set(&chip->why_not, "the latencies differ too much for one partition, and "
                                             "too little for several");

        size_t members = 0;
        for (size_t other = 0; other < chip->count; other++) {
            bool together = tight[other * TOPOLOGY_PASSES] == partition;
            members += together;
            if (!together && share_cluster(&chip->units[unit], &chip->units[other]))
                return error_set(&chip->why_not,
                                 "the latencies part compute units that share clusters");
        }
        if (members == 1 && chip->count > 1)
            return error_set(&chip->why_not, "one compute unit's latencies are unlike all others");
    }
    return true;
}

static void find_partitions(const ProbeResult *result, Chip *chip)
{
    /* No atomic reaches a shared cache sooner: such a counter is too coarse, or was read early. */
    const double least_cycles = 20;

    if (!json_text(result->parameters, "cycle_counter")) {
        error_unsupported(&chip->why_not, "a kernel cannot read a cycle counter");
        return;
    }
    double usual = mean_cycles(chip);
    if (!(usual >= least_cycles && isfinite(usual))) {
        error_set(&chip->why_not, "the cycle counter did not time the atomics");
        return;
    }

    size_t *tight = link_points(chip, TIGHT_LINK * usual);
    size_t *loose = link_points(chip, LOOSE_LINK * usual);
    bool sound = links_are_sound(chip, tight, loose);
    for (size_t unit = 0; sound && unit < chip->count; unit++) {
        size_t first = tight[unit * TOPOLOGY_PASSES] / TOPOLOGY_PASSES;
        chip->units[unit].within[LEVEL_PARTITION] = chip->units[first].id;
        chip->partitions += first == unit;
    }
}

static int by_boxes(const void *a, const void *b)
{
    const ChipUnit *left = a;
    const ChipUnit *right = b;
    for (ChipLevel level = 0; level < LEVEL_COUNT; level++) {
        if (left->within[level] != right->within[level])
            return left->within[level] < right->within[level] ? -1 : 1;
    }
    return (left->id > right->id) - (left->id < right->id);
}

Chip chip_read(const ProbeResult *result)
{
    Chip chip = {0};
    if (read_units(result, &chip)) {
        find_partitions(result, &chip);
        qsort(chip.units, chip.count, sizeof *chip.units, by_boxes);
    }
    return chip;
}

size_t chip_box_end(const Chip *chip, size_t first, ChipLevel level)
{
    for (size_t end = first; end < chip->count; end++) {
        for (ChipLevel outer = 0; outer <= level; outer++) {
            if (chip->units[end].within[outer] != chip->units[first].within[outer])
                return end;
        }
    }
    return chip->count;
}

bool chip_has_level(const Chip *chip, ChipLevel level)
{
    for (size_t i = 0; i < chip->count; i++) {
        if (!isinf(chip->units[i].within[level]))
            return true;
    }
    return false;
}
