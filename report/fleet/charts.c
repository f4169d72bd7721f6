#include "report/fleet/charts.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/integers.h"
#include "core/sort.h"
#include "core/text.h"
#include "report/finding_text.h"
#include "report/fleet/wording.h"
#include "report/markup.h"

/* In the picture's own units, which are about a pixel. */
enum {
    WIDTH = 400,
    HEIGHT = 132,
    MARGIN = 10,
    LINE = 14, /* of text */
    BASE = HEIGHT - 24,
    BAR_HEIGHT = 48,
    BINS = 49,
    LABELS = 4,
    LABEL_BYTES = 14,
    HISTORY_LEFT = 60,
    HISTORY_RIGHT = WIDTH - 110
};

/* The classes of fleet.css, by concern. */
static const char *const CLASSES[] = {[CONCERN_NONE] = "none",
                                      [CONCERN_NOTE] = "note",
                                      [CONCERN_NOT_JUDGED] = "note",
                                      [CONCERN_ALARM] = "alarm"};

typedef struct {
    double low;
    double high;
    double from; /* where `low` is drawn */
    double to;
} Scale;

typedef struct {
    const Member *member;
    double value;
    double distance; /* from the usual value */
    Concern concern;
    size_t index; /* in its group */
} Point;

/* At least 2% to either side of the usual value, so that tiny differences do not fill the chart. */
static Scale scale_around(const UsualFinding *usual, double from, double to)
{
    double value = usual->finding.estimate.value;
    double least = value != 0 ? 0.02 * fabs(value) : 1;
    if (usual->finding.kind == KIND_COUNT)
        least = ceil(least);
    return (Scale){fmin(usual->lowest, fmax(value - least, 0)), fmax(usual->highest, value + least),
                   from, to};
}

static double place(Scale scale, double value)
{
    double share = (value - scale.low) / (scale.high - scale.low);
    return scale.from + fmin(fmax(share, 0), 1) * (scale.to - scale.from);
}

/* NaN if the result has no value that can stand beside the usual one. */
static double value_in(const Result *result, const UsualFinding *usual)
{
    Reading own = usual_reading(usual, result);
    bool comparable = usual_is_comparable(usual->probe, own) &&
                      own.finding->kind == usual->finding.kind &&
                      text_equal(own.finding->unit, usual->finding.unit);
    return comparable ? own.finding->estimate.value : (double)NAN;
}

static int by_severity(const void *left, const void *right)
{
    const Point *a = left;
    const Point *b = right;
    int sign = ORDER(b->concern, a->concern);
    sign = sign ? sign : ORDER(b->distance, a->distance);
    return sign ? sign : ORDER(a->index, b->index);
}

/* The cards that have a value, those to label first. */
static Point *points_of(const Group *group, const UsualFinding *usual, size_t *count)
{
    Point *points = temp_array(group->member_count, sizeof *points);
    *count = 0;
    for (size_t m = 0; m < group->member_count; m++) {
        const Member *member = group->members[m];
        double value = value_in(member->result, usual);
        if (!isnan(value))
            points[(*count)++] =
                (Point){member, value, fabs(value - usual->finding.estimate.value),
                        member_concern(member, usual->probe->name, usual->finding.name), m};
    }
    qsort(points, *count, sizeof *points, by_severity);
    return points;
}

static void put_text(FILE *out, double x, double y, const char *anchor, const char *class,
                     const char *text)
{
    fprintf(out, "<text x=\"%.0f\" y=\"%.0f\" text-anchor=\"%s\" class=\"%s\">%s</text>\n", x, y,
            anchor, class, markup_xml(text));
}

static void begin(FILE *out, const UsualFinding *usual, const char *remark)
{
    const char *name = markup_xml(usual_name(usual));
    const char *caption =
        temp_format("%s %s%s", usual->of_better_minority ? "better cards" : "usually",
                    finding_value_text(&usual->finding), remark);

    fprintf(out, "<figure class=\"chart\"><figcaption><b>%s</b> %s</figcaption>\n", name,
            markup_xml(caption));
    fprintf(out, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">\n", WIDTH, HEIGHT,
            name);
}

/* Without its domain, and of a long name the end, which is where hosts differ. */
static const char *short_host(const Member *member)
{
    const char *host = result_host(member->result);
    size_t end = strcspn(host, isalpha((unsigned char)*host) ? "." : "");
    size_t start = end - min_u64(end, LABEL_BYTES);
    while (start < end && (host[start] & 0xC0) == 0x80)
        start++;
    return temp_format("%s%.*s", start > 0 ? "..." : "", (int)(end - start), host + start);
}

/* A bar's height goes by the root of its cards, so that one card shows beside a thousand. */
static void put_bars(FILE *out, const Point *points, size_t count, Scale scale)
{
    const double width = (scale.to - scale.from) / (BINS - 1);
    size_t cards[BINS] = {0};
    Concern concerns[BINS] = {0};
    size_t most = 0;
    for (size_t i = count; i > 0; i--) {
        size_t bin = (size_t)lround((place(scale, points[i - 1].value) - scale.from) / width);
        most = max_u64(most, ++cards[bin]);
        concerns[bin] = points[i - 1].concern;
    }

    for (size_t bin = 0; bin < BINS; bin++) {
        double height = fmax(BAR_HEIGHT * sqrt((double)cards[bin] / (double)most), 4);
        if (cards[bin] > 0)
            fprintf(out,
                    "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\">"
                    "<title>%zu card%s</title></rect>\n",
                    CLASSES[concerns[bin]], scale.from + ((double)bin - 0.5) * width, BASE - height,
                    width - 1, height, cards[bin], plural(cards[bin]));
    }
}

/* A host may have several cards, which the start of the UUID tells apart. */
static const char *spread_label(const Point *point)
{
    const char *card = device_place(&point->member->result->device);
    return temp_format("%s %.*s: %s", short_host(point->member), (int)strcspn(card, "-"), card,
                       number_text(point->value));
}

static void put_spread_labels(FILE *out, const Point *points, size_t count, Scale scale)
{
    size_t labels = 0;
    for (; labels < count && labels < LABELS && points[labels].concern != CONCERN_NONE; labels++)
        fprintf(out, "<path class=\"leader %s\" d=\"M%.1f %zuV%d\"/>\n",
                CLASSES[points[labels].concern], place(scale, points[labels].value),
                LINE * labels + LINE / 2, BASE);

    for (size_t i = 0; i < labels; i++) {
        double x = place(scale, points[i].value);
        bool left = x < WIDTH / 2.0;
        put_text(out, x + (left ? 4 : -4), LINE * (double)(i + 1), left ? "start" : "end",
                 CLASSES[points[i].concern], spread_label(&points[i]));
    }
}

static void put_axis(FILE *out, Scale scale, double usual)
{
    const double room_for_a_number = 70;

    double x = place(scale, usual);
    fprintf(out, "<path class=\"axis\" d=\"M0 %dH%dM%.0f %dv5M%.0f %dv5M%.1f %dv8\"/>\n", BASE,
            WIDTH, scale.from, BASE, scale.to, BASE, x, BASE);

    bool at_start = x - scale.from < room_for_a_number;
    bool at_end = scale.to - x < room_for_a_number;
    put_text(out, x, HEIGHT - 4,
             at_start ? "start"
             : at_end ? "end"
                      : "middle",
             "usual", number_text(usual));
    if (!at_start)
        put_text(out, scale.from, HEIGHT - 4, "start", "none", number_text(scale.low));
    if (!at_end)
        put_text(out, scale.to, HEIGHT - 4, "end", "none", number_text(scale.high));
}

void chart_spread(FILE *out, const Group *group, const UsualFinding *usual)
{
    size_t count = 0;
    Point *points = points_of(group, usual, &count);
    size_t concerns[CONCERN_ALARM + 1] = {0};
    for (size_t i = 0; i < count; i++)
        concerns[points[i].concern]++;

    const char *remark = "";
    if (concerns[CONCERN_ALARM] > 0)
        temp_append(&remark, "; fails %zu", concerns[CONCERN_ALARM]);
    if (concerns[CONCERN_NOT_JUDGED] > 0)
        temp_append(&remark, "; not judged on %zu", concerns[CONCERN_NOT_JUDGED]);
    if (concerns[CONCERN_NOTE] > 0)
        temp_append(&remark, "; noted on %zu", concerns[CONCERN_NOTE]);
    if (reading_is_host_paced((Reading){usual->probe, &usual->finding}))
        temp_append(&remark, "; paced by the host");

    double value = usual->finding.estimate.value;
    Scale scale = scale_around(usual, MARGIN, WIDTH - MARGIN);
    begin(out, usual, remark);
    put_bars(out, points, count, scale);
    put_spread_labels(out, points, count, scale);
    put_axis(out, scale, value);
    fputs("</svg></figure>\n", out);
}

static const char *date_text(double seconds)
{
    const size_t size = 32;
    char *text = temp_array(size, 1);
    struct tm date;
    if (gmtime_r(&(time_t){(time_t)seconds}, &date))
        strftime(text, size, "%Y-%m-%d %H:%M", &date);
    return text;
}

/* Nothing is drawn if `out` is NULL: the scales are widened to hold the card's runs. */
static void trace(FILE *out, const Point *point, const UsualFinding *usual, Scale *times,
                  Scale *values)
{
    History history = member_history(point->member);
    if (out)
        fprintf(out, "<polyline class=\"%s\" points=\"", CLASSES[point->concern]);

    for (size_t i = 0; i < history.count; i++) {
        double time = history.runs[i].time;
        double value = value_in(history.runs[i].result, usual);
        if (isnan(value) || time == 0)
            continue;

        times->low = fmin(times->low, time);
        times->high = fmax(times->high, time);
        values->low = fmin(values->low, value);
        values->high = fmax(values->high, value);
        if (out)
            fprintf(out, "%.0f,%.1f ", place(*times, time), place(*values, value));
    }

    if (out)
        fputs("\"/>\n", out);
}

static void put_history_labels(FILE *out, const Point *points, size_t count, Scale values)
{
    double taken[LABELS];
    size_t labels = 0;
    for (size_t i = 0; i < count && labels < LABELS && points[i].concern != CONCERN_NONE; i++) {
        double y = place(values, points[i].value);
        bool free_room = true;
        for (size_t l = 0; l < labels; l++)
            free_room = free_room && fabs(taken[l] - y) >= LINE;
        if (free_room) {
            taken[labels++] = y;
            put_text(out, HISTORY_RIGHT + 5, y + 4, "start", CLASSES[points[i].concern],
                     short_host(points[i].member));
        }
    }
}

void chart_history(FILE *out, const Group *group, const UsualFinding *usual)
{
    size_t count = 0;
    Point *points = points_of(group, usual, &count);
    Scale times = {(double)INFINITY, -(double)INFINITY, HISTORY_LEFT, HISTORY_RIGHT};
    Scale values = scale_around(usual, BASE - MARGIN / 2.0, MARGIN);
    for (size_t i = 0; i < count; i++)
        trace(NULL, &points[i], usual, &times, &values);

    if (times.low < times.high) {
        begin(out, usual, "");
        for (size_t i = count; i > 0; i--)
            trace(out, &points[i - 1], usual, &times, &values);
        put_history_labels(out, points, count, values);

        fprintf(out, "<path class=\"axis\" d=\"M%d 0V%dH%d\"/>\n", HISTORY_LEFT, BASE,
                HISTORY_RIGHT);
        put_text(out, HISTORY_LEFT - 5, values.from + 4, "end", "none", number_text(values.low));
        put_text(out, HISTORY_LEFT - 5, values.to + 4, "end", "none", number_text(values.high));
        put_text(out, HISTORY_LEFT, HEIGHT - 6, "start", "none", date_text(times.low));
        put_text(out, HISTORY_RIGHT, HEIGHT - 6, "end", "none", date_text(times.high));
        fputs("</svg></figure>\n", out);
    }
}
