#include "probes/topology/canvas.h"

#include <math.h>

/* Puts the lines in the order of their latency from the first unit, which gathers its near ones. */
static void order_lines(const ChipUnit *first, size_t *lines)
{
    for (size_t line = 0; line < TOPOLOGY_LINES; line++) {
        size_t place = line;
        for (; place > 0 && chip_cycles(first, lines[place - 1]) > chip_cycles(first, line);
             place--)
            lines[place] = lines[place - 1];
        lines[place] = line;
    }
}

/* A box for each line and run of units: those of one cluster set, or else of one partition, are
 * alike, and a box for every unit would make a large file. */
static void add_boxes(Layer *layer, const Chip *chip)
{
    size_t lines[TOPOLOGY_LINES];
    order_lines(chip->units, lines);

    Series *boxes = layer_table(layer, "heat", "first,last,line,cycles");
    for (size_t first = 0, end = 0; first < chip->count; first = end) {
        end = chip_box_end(chip, first, LEVEL_CLUSTER_SET);
        for (size_t place = 0; place < TOPOLOGY_LINES; place++) {
            double cycles[TOPOLOGY_MAX_UNITS];
            for (size_t unit = first; unit < end; unit++)
                cycles[unit - first] = chip_cycles(&chip->units[unit], lines[place]);
            SERIES_ROW(boxes, {"first", (double)first}, {"last", (double)end},
                       {"line", (double)place}, {"cycles", stats_median(cycles, end - first)});
        }
    }

    Series *names = layer_table(layer, "names", "middle,name");
    for (size_t first = 0, end = 0; first < chip->count; first = end) {
        end = chip_box_end(chip, first, LEVEL_PARTITION);
        const char *name = temp_format("%zu", names->row_count + 1);
        SERIES_ROW(names, {"middle", (double)(first + end) / 2}, {"name", layer_word(layer, name)});
    }

    layer_axis(layer, "heat", "cycles", series_smallest(boxes, "cycles"),
               series_largest(boxes, "cycles"));
    layer_axis(layer, "x", "units", 0, (double)chip->count);
    layer_number(layer, "line_count", TOPOLOGY_LINES);
}

static bool fill_latency(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    Chip chip = chip_read(probe);
    if (chip.partitions > 0)
        add_boxes(layer, &chip);

    double near = probe_result_value(probe, "near_latency");
    double far = probe_result_value(probe, "far_latency");
    if (near > 0 && far > 0)
        layer_title(layer, "A near cache line is %s cycles away, and a far one %s",
                    phrase_number(near), phrase_number(far));
    else
        layer_leave_out(layer, "all compute units are near to the same cache lines");
    layer_setup(layer, "dependent atomics");
    return chip.partitions > 0 || error_set(why_not, "%s", chip.why_not.message);
}

const Figure topology_figures[] = {
    {
        .name = "topology-map",
        .subject = "A map of the device: its compute units, what joins them, and their memory",
        .reading =
            "Boxes within boxes show what belongs together, not where it lies on the chip. "
            "The compute units of a partition are near to the same cache lines. A cluster of "
            "work-groups never leaves its cluster set. Every figure is measured; one whose "
            "probe did not run, or did not settle, is left out.",
        .fill = topology_fill_map,
    },
    {
        .name = "topology-latency",
        .subject = "The latency from each partition to the same cache lines",
        .reading = "Each row is a cache line, and each column the median of a cluster set, or of a "
                   "partition that has none. Partitions show as a chessboard: the lines that are "
                   "near to one are far from another.",
        .fill = fill_latency,
    },
    {0},
};
