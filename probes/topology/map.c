/* The map: the chip's box holds its units and its last-level cache, with main memory and the host
 * below. The figures on the boxes are the settled findings of this and other probes. */
#include "probes/topology/canvas.h"

#include <math.h>

#include "core/integers.h"
#include "core/text.h"
#include "probes/memory/memory.h"
#include "probes/transfer/transfer.h"

static const double MARGIN = 13;
static const double PADDING = 12;
static const double BAR_HEIGHT = 36;
static const double LINE_HEIGHT = 22;
static const double LINK_LENGTH = 12;
static const double KEY_TEXT_X = 56;
static const char SEPARATOR[] = "  ·  ";

enum {
    MAX_BLANK_UNITS = 1024,
    MEMORY_LINKS = 9
};

static double value_of(const Canvas *canvas, const char *probe, const char *finding)
{
    return probe_result_value(layer_probe(canvas->layer, probe), finding);
}

/* Adds to a line of figures, which starts as NULL, unless the value is unsettled. */
static void add_figure(const char **line, const char *before, double value, const char *after)
{
    if (value > 0 && isfinite(value))
        *line =
            temp_join(*line, SEPARATOR, temp_format("%s%s%s", before, phrase_number(value), after));
}

static void draw_caption(const Canvas *canvas, Box box, bool on_dark, const char *name,
                         const char *figures)
{
    double y = box.y + BAR_HEIGHT / 2;
    canvas_text(canvas, on_dark ? TEXT_HEADING_ON_DARK : TEXT_HEADING, ALIGN_LEFT, box.x + PADDING,
                y, name);
    canvas_text(canvas, on_dark ? TEXT_FIGURES_ON_DARK : TEXT_FIGURES, ALIGN_RIGHT,
                box.x + box.width - PADDING, y, figures);
}

static void add_size(const char **line, const char *before, double bytes, const char *after)
{
    if (bytes > 0 && isfinite(bytes))
        *line = temp_join(*line, SEPARATOR,
                          temp_format("%s%s%s", before, memory_size_text(bytes), after));
}

static const char *peak_figures(const Canvas *canvas)
{
    static const struct {
        const char *finding;
        const char *words;
    } PEAKS[] = {{"peak_gflops", "FLOP/s FP32"},
                 {"peak_gflops_fp64", "FLOP/s FP64"},
                 {"peak_gflops_fp16", "FLOP/s FP16"},
                 {"peak_giops", "OP/s INT32"}};
    const double giga_per_tera = 1000;

    const char *line = NULL;
    for (size_t i = 0; i < COUNT_OF(PEAKS); i++) {
        double rate = value_of(canvas, "saturation", PEAKS[i].finding);
        bool tera = rate >= giga_per_tera;
        add_figure(&line, "", tera ? rate / giga_per_tera : rate,
                   temp_format(" %c%s", tera ? 'T' : 'G', PEAKS[i].words));
    }
    return line;
}

static const char *chip_figures(const Canvas *canvas)
{
    const char *line = device_architecture(layer_device(canvas->layer));
    add_figure(&line, "", value_of(canvas, "saturation", "clock_mhz"), " MHz");
    add_figure(&line, "starts ", value_of(canvas, "dispatch", "groups_per_us"),
               TERMS(" work-groups per µs"));
    return line;
}

static const char *cache_figures(const Canvas *canvas)
{
    const char *line = NULL;
    add_size(&line, "", value_of(canvas, "memory", "cache_bytes"),
             TERMS(" as a compute unit sees it"));

    const char *reported = memory_reported_cache(layer_probe(canvas->layer, "memory"));
    return line && reported ? temp_format("%s%sthe driver reports %s", line, SEPARATOR, reported)
                            : line;
}

static const char *cache_speeds(const Canvas *canvas)
{
    const char *line = NULL;
    add_figure(&line, "copy ", value_of(canvas, "memory", "cache_bandwidth"), " GB/s");
    add_figure(&line, "latency ", value_of(canvas, "memory", "cache_latency"), " ns");
    add_figure(&line, "", value_of(canvas, "memory", "far_cache_latency"),
               " ns with the far partition");
    return line;
}

static const char *host_figures(const Canvas *canvas)
{
    const char *line = NULL;
    add_figure(&line, "upload ", value_of(canvas, "transfer", "upload_bandwidth"), " GB/s");
    add_figure(&line, "download ", value_of(canvas, "transfer", "download_bandwidth"), " GB/s");
    add_figure(&line, "both ways ", value_of(canvas, "transfer", "duplex_bandwidth"), " GB/s");
    return line ? temp_join(transfer_link(layer_probe(canvas->layer, "transfer")), SEPARATOR, line)
                : NULL;
}

static const char *memory_figures(const Canvas *canvas)
{
    const char *line = NULL;
    add_figure(&line, "read ", value_of(canvas, "memory", "read_bandwidth"), " GB/s");
    add_figure(&line, "write ", value_of(canvas, "memory", "write_bandwidth"), " GB/s");
    add_figure(&line, "copy ", value_of(canvas, "memory", "copy_bandwidth"), " GB/s");
    add_figure(&line, "latency ", value_of(canvas, "memory", "latency"), " ns");
    return line;
}

/* A count for the whole device as one for each unit; NaN unless they share it evenly. */
static double per_unit(const Canvas *canvas, const char *finding, size_t units)
{
    double each = value_of(canvas, "residency", finding) / (double)units;
    return each == floor(each) && each > 1 ? each : (double)NAN;
}

static const char *unit_figures(const Canvas *canvas, size_t units)
{
    const char *line = NULL;
    double lanes = value_of(canvas, "saturation", "lanes_per_unit");
    double subgroup = value_of(canvas, "residency", "subgroup_size");
    double groups = per_unit(canvas, "max_groups", units);
    add_figure(&line, "", lanes, lanes == 1 ? " FP32 lane" : " FP32 lanes");
    add_figure(&line, TERMS("sub-groups of "), subgroup > 1 ? subgroup : (double)NAN, "");
    add_figure(&line, "up to ", groups, TERMS(" work-groups"));
    add_figure(&line, "up to ", per_unit(canvas, "max_items", units), TERMS(" work-items"));
    return line;
}

static const char *unit_storage(const Canvas *canvas)
{
    const char *line = NULL;
    add_figure(&line, "", value_of(canvas, "residency", "registers_per_unit"), " registers");
    add_size(&line, "", value_of(canvas, "residency", "local_memory_per_unit"),
             TERMS(" of local memory"));
    add_figure(&line, "", value_of(canvas, "group", "local_banks"), " banks");
    add_size(&line, "first cache ", value_of(canvas, "memory", "first_cache_bytes"), "");
    add_figure(&line, "its latency ", value_of(canvas, "memory", "first_cache_latency"), " ns");
    return line;
}

/* Draws a small box and its meaning, and returns the line's height. */
static double draw_key(Canvas *canvas, double y, BoxStyle style, const char *name,
                       const char *figures)
{
    const double sample_width = 22;
    const double sample_height = 16;

    const char *text = temp_join(name, ": ", figures);
    canvas->hue = 0;
    Box sample = {MARGIN + PADDING, y + (LINE_HEIGHT - sample_height) / 2, sample_width,
                  sample_height};
    canvas_box(canvas, style, sample);
    for (int i = 0; style == BOX_PAIR && i < 2; i++)
        canvas_box(canvas, BOX_UNIT,
                   (Box){sample.x + 2, sample.y + 2 + 7 * i, sample.width - 4, 5});
    canvas_text(canvas, TEXT_NOTE, ALIGN_LEFT, KEY_TEXT_X, y + LINE_HEIGHT / 2, text);
    return LINE_HEIGHT;
}

/* Returns where the page ends. */
static double draw_keys(Canvas *canvas, const ProbeResult *probe, const Chip *chip, size_t units,
                        double y)
{
    y += draw_key(canvas, y, BOX_UNIT,
                  chip->count ? TERMS("Compute unit, with its id") : TERMS("Compute unit"),
                  unit_figures(canvas, units));
    const char *storage = unit_storage(canvas);
    canvas_text(canvas, TEXT_NOTE, ALIGN_LEFT, KEY_TEXT_X, y + LINE_HEIGHT / 2, storage);
    y += storage ? LINE_HEIGHT : 0;

    if (chip_has_level(chip, LEVEL_PAIR))
        y += draw_key(canvas, y, BOX_PAIR, "Pair (TPC)",
                      TERMS("a cluster of 2 work-groups stays within it"));
    if (chip_has_level(chip, LEVEL_CLUSTER_SET))
        y += draw_key(canvas, y, BOX_CLUSTER_SET, "Cluster set (in one GPC)",
                      "a larger cluster stays within it");

    double near = probe_result_value(probe, "near_latency");
    double far = probe_result_value(probe, "far_latency");
    if (near > 0 && far > 0)
        y += draw_key(
            canvas, y, BOX_PARTITION, "Partition",
            temp_format("an atomic takes %s cycles on a near cache line, and %s on a far one",
                        phrase_number(near), phrase_number(far)));
    else if (chip->partitions == 1)
        y += draw_key(canvas, y, BOX_PARTITION, "Partition",
                      TERMS("all compute units are near to the same cache lines"));
    return y + MARGIN / 2;
}

/* A second line under a caption's figures. Returns its height, which is 0 if it is NULL. */
static double draw_more_figures(const Canvas *canvas, Box box, const char *figures)
{
    canvas_text(canvas, TEXT_FIGURES, ALIGN_RIGHT, box.x + box.width - PADDING,
                box.y + BAR_HEIGHT / 2 + LINE_HEIGHT, figures);
    return figures ? LINE_HEIGHT : 0;
}

/* Returns where the chip's box ends. */
static double draw_chip(Canvas *canvas, const Chip *chip, size_t units)
{
    Box outer = {MARGIN, PADDING, CANVAS_WIDTH - 2 * MARGIN, 0};
    Box inner = {outer.x + PADDING, outer.y + BAR_HEIGHT + 2, outer.width - 2 * PADDING,
                 BAR_HEIGHT};

    const char *name =
        temp_format(TERMS("%s compute unit%s"), phrase_number((double)units), plural(units));
    Box heading = {outer.x + 2, outer.y + 2, outer.width - 4, 0};
    draw_caption(canvas, heading, false, name, chip_figures(canvas));
    inner.y += draw_more_figures(canvas, heading, peak_figures(canvas));
    inner.y += map_draw_units(canvas, chip, units, inner) + PADDING;

    const char *cache = cache_figures(canvas);
    if (cache) {
        inner.height += draw_more_figures(canvas, inner, cache_speeds(canvas));
        canvas_box(canvas, BOX_CACHE, inner);
        draw_caption(canvas, inner, false, "Last-level cache", cache);
        inner.y += inner.height + PADDING;
    }

    outer.height = inner.y - outer.y;
    canvas_box(canvas, BOX_CHIP, outer);
    return inner.y;
}

/* A bar that hangs on so many links, unless it has no figures. Returns where it ends. */
static double draw_bar(const Canvas *canvas, double y, int links, BoxStyle style, const char *name,
                       const char *figures)
{
    const double link_width = 5;
    const double link_pitch = 12;

    if (!figures)
        return y;

    for (int i = 0; i < links; i++) {
        double x = CANVAS_WIDTH / 2.0 + (i - (links - 1) / 2.0) * link_pitch - link_width / 2;
        canvas_box(canvas, BOX_LINK, (Box){x, y - 2, link_width, LINK_LENGTH + 4});
    }

    Box bar = {MARGIN, y + LINK_LENGTH, CANVAS_WIDTH - 2 * MARGIN, BAR_HEIGHT};
    canvas_box(canvas, style, bar);
    draw_caption(canvas, (Box){bar.x + PADDING, bar.y, bar.width - 2 * PADDING, 0},
                 style == BOX_MEMORY, name, figures);
    return bar.y + bar.height;
}

static size_t count_cluster_sets(const Chip *chip)
{
    size_t sets = 0;
    for (size_t first = 0; first < chip->count;
         first = chip_box_end(chip, first, LEVEL_CLUSTER_SET))
        sets += !isinf(chip->units[first].within[LEVEL_CLUSTER_SET]);
    return sets;
}

static void describe(Layer *layer, const Chip *chip, size_t units)
{
    size_t sets = count_cluster_sets(chip);
    char *title =
        text_format(TERMS("%s compute unit%s"), phrase_number((double)units), plural(units));
    if (chip->partitions > 0)
        text_append(&title, " in %zu memory partition%s", chip->partitions,
                    plural(chip->partitions));
    if (sets > 0)
        text_append(&title, " %s %zu cluster set%s", chip->partitions ? "and" : "in", sets,
                    plural(sets));
    if (chip->partitions == 0)
        text_append(&title, "; %s not known",
                    sets ? "the memory partitions are" : "which of them belong together is");

    layer_title(layer, "%s", temp_keep(title));

    /* The reason holds only our words and numbers. */
    layer_setup(layer, "%s",
                chip->partitions ? "sizes and rates as measured" : terms_of(chip->why_not.message));
}

bool topology_fill_map(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    Chip chip = chip_read(probe);
    size_t units = chip.count ? chip.count : whole_or_zero(probe_result_parameter(probe, "units"));
    bool drawable = units > 0 && units <= MAX_BLANK_UNITS;
    if (drawable) {
        Canvas canvas = canvas_open(layer);
        double bottom = draw_chip(&canvas, &chip, units);
        bottom = draw_bar(&canvas, bottom, MEMORY_LINKS, BOX_MEMORY, "Main memory",
                          memory_figures(&canvas));
        bottom =
            draw_bar(&canvas, bottom, 1, BOX_CACHE, "Host, pinned memory", host_figures(&canvas));
        canvas_close(&canvas, draw_keys(&canvas, probe, &chip, units, bottom + PADDING));
        describe(layer, &chip, units);
    }

    return drawable ||
           error_set(why_not, units ? TERMS("there are too many compute units to draw")
                                    : TERMS("the number of compute units is not settled"));
}
