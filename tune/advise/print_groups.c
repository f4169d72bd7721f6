/* Advice on a fixed number of work-groups, as text. */
#include "tune/advise/print.h"

#include <inttypes.h>
#include <math.h>

#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "core/vocabulary.h"
#include "report/fact.h"
#include "report/phrase.h"
#include "report/table.h"
#include "tune/advise/basis.h"
#include "tune/advise/wording.h"

static const char *counts_text(WholeCounts counts)
{
    if (!counts.more)
        return NULL;
    if (!counts.fewer || counts.fewer == counts.more)
        return temp_format("%" PRIu64, counts.more);
    return temp_format("%" PRIu64 " or %" PRIu64, counts.fewer, counts.more);
}

static void add_waves(char **text, const Profile *profile, const GroupAdvice *advice)
{
    const Fill *fill = &advice->fill;
    uint64_t units = profile->arithmetic.units;
    Waves waves = fill->resident_waves;

    if (advice->launch.groups < fill->open_units)
        text_append(text, TERMS("%" PRIu64 " of %" PRIu64 " compute units stay idle."),
                    fill->idle_units, units);
    else if (waves.count > 1 && waves.last < waves.size)
        text_append(text, "%" PRIu64 " waves of %" PRIu64 ", and the last is %s full.", waves.count,
                    waves.size, percent_words(waves_last_fill(waves)));
    else if (waves.size && waves.last == waves.size)
        text_append(text, "%" PRIu64 " full wave%s of %" PRIu64 ".", waves.count,
                    plural(waves.count), waves.size);
    else if (fill->unit_waves.last < fill->unit_waves.size)
        text_append(text,
                    TERMS("%s%" PRIu64 " of %" PRIu64 " compute units get %" PRIu64
                          ", and the others fewer."),
                    waves.size ? "all are resident at once, but " : "", fill->unit_waves.last,
                    units, fill->unit_waves.count);
    else
        text_append(text, TERMS("%" PRIu64 " on each of %" PRIu64 " compute units."),
                    fill->unit_waves.count, units - fill->idle_units);

    if (waves.count > 1 && waves.last < fill->open_units)
        text_append(text, TERMS(" It leaves %" PRIu64 " of %" PRIu64 " compute units idle."),
                    advice->last_idle_units, units);
    if (fill->open_units < units)
        text_append(text,
                    TERMS(" With one work-group on each, such clusters use only %" PRIu64
                          " compute units."),
                    fill->open_units);
}

/* What a compute-bound kernel loses, and by what beside the waves. */
static void add_losses(char **text, const Profile *profile, const GroupAdvice *advice)
{
    /* A smaller loss is not worth another tile size. */
    const double good_enough = 0.95;

    if (!(advice->compute_share < good_enough))
        return;

    const WaveModel *model = &profile->arithmetic;
    FixedLaunch launch = advice->launch;
    uint64_t busy_items = model->units * model->items_per_step;
    bool is_thin =
        launch.group_size < model->items_per_step && launch.groups * launch.group_size < busy_items;
    if (is_thin)
        text_append(text, TERMS(" It has %s work-items, and it takes %s to keep the device busy."),
                    phrase_number((double)(launch.groups * launch.group_size)),
                    phrase_number((double)busy_items));
    if (fill_lane_share(profile, launch) < good_enough)
        text_append(
            text, TERMS(" Its work-groups use %" PRIu64 " of their sub-groups' %" PRIu64 " lanes."),
            launch.group_size, round_up(launch.group_size, model->subgroup_size));

    text_append(text, " A compute-bound kernel then runs at about %s of the peak.",
                percent_words(advice->compute_share));

    WholeCounts even = advice->whole_unit_waves;
    if (!is_thin && (double)launch.groups < good_enough * (double)even.more)
        text_append(
            text,
            TERMS(
                " With the same work in %s work-groups, the compute units would get equal shares."),
            counts_text(even));
}

static const char *verdict(const Profile *profile, const Question *question,
                           const GroupAdvice *advice)
{
    FixedLaunch launch = advice->launch;
    const Fill *fill = &advice->fill;
    char *text = text_format(
        TERMS("%" PRIu64 " work-group%s of %s%s: "), launch.groups, plural(launch.groups),
        shape_text(question->local).text,
        launch.cluster > 1 ? temp_format(" in clusters of %" PRIu64, launch.cluster) : "");

    if (advice->too_large)
        text_append(&text, TERMS("the launch %s, as a compute unit lacks the %s for one."),
                    fill->resident.exact ? "fails" : "may fail",
                    occupancy_limit_text(fill->resident.limit));
    else if (!fill->open_units)
        text_append(&text, "no advice, as the result holds too little.");
    else
        add_waves(&text, profile, advice);

    add_losses(&text, profile, advice);
    return temp_keep(text);
}

/* A value that is NULL is left out. */
static void add_row(Table *table, const char *label, const char *value)
{
    if (value) {
        table_add_text(table, label);
        table_add_text(table, value);
    }
}

static void print_facts(FILE *out, const GroupAdvice *advice)
{
    const Fill *fill = &advice->fill;
    Waves waves = fill->resident_waves;
    if (!fill->unit_waves.size)
        return;

    Table table = {0};
    table_add_column(&table, "%s", "");
    table_add_column(&table, "your launch");
    if (isfinite(advice->time_us))
        add_row(&table, "Time", phrase_time(advice->time_us));
    if (waves.size) {
        add_row(&table, TERMS("Resident work-groups"),
                temp_format("%s%" PRIu64, fill->resident.exact ? "" : "at least ", waves.size));
        add_row(&table, "Occupancy limited by", occupancy_limit_text(fill->resident.limit));
        add_row(&table, "Waves", waves_count_text(waves));
        add_row(&table, "Fill of the last wave", percent_words(waves_last_fill(waves)));
    }
    add_row(&table, TERMS("Idle compute units in the last wave"),
            temp_format("%" PRIu64, advice->last_idle_units));
    add_row(&table, "Nearest counts in whole waves", counts_text(advice->whole_resident_waves));
    add_row(&table, TERMS("Work-groups per compute unit"), waves_count_text(fill->unit_waves));

    fputc('\n', out);
    table_print(out, &table, FORMAT_TABLE);
}

void groups_print_text(FILE *out, const Profile *profile, const Question *question, ShapeList grids)
{
    print_device_heading(out, profile);

    GroupAdvice advice = {0};
    for (size_t i = 0; i < grids.count; i++) {
        advice = group_advice_for(profile, question, grids.shapes[i]);
        fputc('\n', out);
        text_wrap(out, verdict(profile, question, &advice), 0, TERMINAL_WIDTH);
        print_facts(out, &advice);
    }

    Basis basis = {0};
    fputs("\nWhat this rests on\n", out);
    basis_add_groups(&basis, profile, question, &advice);
    basis_print(out, &basis);
}
