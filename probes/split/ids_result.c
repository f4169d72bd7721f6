/* What `wgprobe ids --output` saves: where each work-group of one launch lay, and its figure. */
#include "probes/split/ids.h"

#include "core/integers.h"
#include "core/text.h"
#include "probes/split/series.h"
#include "probes/split/tiling.h"

static const char *const GROUP[] = {"group_x", "group_y", "group_z"};
static const char *const FIRST[] = {"first_x", "first_y", "first_z"};
static const char *const LAST[] = {"last_x", "last_y", "last_z"};

static Tiling tiling_of(Shape launched, const ItemIds *ids)
{
    Tiling tiling = {0};
    for (uint64_t item = 0; item < shape_items(launched); item++) {
        Tile tile = {.items = 1};
        uint64_t rest = item;
        for (size_t d = 0; d < MAX_DIMS; d++) {
            tile.group[d] = ids[item].group[d];
            tile.first[d] = tile.last[d] = (uint32_t)(rest % launched.size[d]);
            rest /= launched.size[d];
        }
        tiling_add(&tiling, tile);
    }
    return tiling;
}

ProbeResult *ids_result(const IdsLaunch *launch, const char *chosen_by, const ItemIds *ids,
                        Error *error)
{
    Tiling tiling = tiling_of(ids_launched(launch), ids);
    bool ok = tiling_finish(&tiling, launch->global.dims) ||
              error_set(error, "the work-items' group ids do not divide the launch into boxes");
    if (ok && tiling.count > IDS_MAX_SAVED_GROUPS)
        ok = error_unsupported(error, "%zu work-groups are too many to draw; the limit is %d",
                               tiling.count, IDS_MAX_SAVED_GROUPS);

    ProbeResult *result = ok ? probe_result_of(&ids_probe) : NULL;
    if (result) {
        json_set_text(result->parameters, "global", shape_text(launch->global).text);
        json_set_text(result->parameters, "offset", shape_text(launch->offset).text);
        json_set_text(result->parameters, "chosen_by", chosen_by);

        Series *series = probe_add_series(result, "groups");
        for (const Tile *at = tiling.tiles; at < tiling.tiles + tiling.count; at++)
            SERIES_ROW(series, {"group_x", at->group[0]}, {"group_y", at->group[1]},
                       {"group_z", at->group[2]}, {"first_x", at->first[0]},
                       {"first_y", at->first[1]}, {"first_z", at->first[2]},
                       {"last_x", at->last[0]}, {"last_y", at->last[1]}, {"last_z", at->last[2]},
                       {"items", (double)at->items});
        ids_probe.analyse(result);
    }
    return result;
}

typedef struct {
    Shape global;
    Shape offset;
    Tiling tiling;
} SavedLaunch;

static uint32_t stored_id(const Series *series, size_t row, const char *column)
{
    return (uint32_t)min_u64(whole_or_zero(series_value(series, row, column)), MAX_SHAPE_ITEMS);
}

static bool read_launch(const ProbeResult *result, SavedLaunch *saved, Error *error)
{
    const Series *series = probe_result_series(result, "groups");
    for (size_t row = 0; row < series_rows(series); row++) {
        Tile tile = {.items = stored_id(series, row, "items")};
        for (size_t d = 0; d < MAX_DIMS; d++) {
            tile.group[d] = stored_id(series, row, GROUP[d]);
            tile.first[d] = stored_id(series, row, FIRST[d]);
            tile.last[d] = stored_id(series, row, LAST[d]);
        }
        tiling_add(&saved->tiling, tile);
    }

    const char *global = json_text(result->parameters, "global");
    const char *offset = json_text(result->parameters, "offset");
    bool ok = global && shape_parse(global, &saved->global, error) &&
              (!offset || !*offset || shape_parse_offset(offset, &saved->offset, error)) &&
              tiling_finish(&saved->tiling, saved->global.dims);
    for (size_t d = 0; ok && d < MAX_DIMS; d++)
        ok = saved->global.size[d] <= saved->tiling.extent.size[d];
    return ok || error_set(error, "no whole launch was recorded");
}

static void analyse(ProbeResult *result)
{
    Error error;
    SavedLaunch saved = {0};
    if (read_launch(result, &saved, &error)) {
        finding_add_text(result, "local_size", shape_text(saved.tiling.local).text);
        finding_add_count(result, "groups", (double)saved.tiling.count);
        finding_add_count(result, "padding",
                          (double)(shape_items(saved.tiling.extent) - shape_items(saved.global)));
    } else {
        probe_result_set_status(result, STATUS_INCONCLUSIVE, "%s", error.message);
    }
}

static bool fill_tiling(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    SavedLaunch saved = {0};
    bool ok = read_launch(probe, &saved, why_not);
    bool given = text_equal(json_text(probe->parameters, "chosen_by"), "user");
    if (ok)
        tiling_draw(layer, &saved.tiling, saved.global, saved.offset,
                    given ? NULL : split_chooser(probe));
    return ok;
}

static const Figure FIGURES[] = {
    {
        .name = "ids-tiling",
        .subject = "The work-groups of a launch of your choice",
        .reading = "Each box is a work-group, drawn around the work-items that reported its id. "
                   "Unshaded work-items are padding: they run too, so the kernel must check its "
                   "global id and let them do nothing.",
        .script = "split-example",
        .fill = fill_tiling,
    },
    {0},
};

static const FindingSpec FINDINGS[] = {
    {"local_size", KIND_TEXT, NULL, BETTER_NONE, .label = "Local size",
     .meaning = "The size of the largest work-group", .subject = "The local size"},
    {"groups", KIND_COUNT, "groups", BETTER_NONE, .label = "Work-groups",
     .meaning = "The distinct group ids that work-items reported",
     .subject = "The number of work-groups", .sentence = "The launch has {} work-group{s}",
     .headline = true},
    {"padding", KIND_COUNT, "items", BETTER_NONE, .label = "Work-items of padding",
     .meaning = "Work-items that were launched past the global size that was asked for",
     .subject = "The number of work-items of padding"},
    {0},
};

static const SeriesSpec SERIES[] = {
    {"groups", "group_x,group_y,group_z,first_x,first_y,first_z,last_x,last_y,last_z,items",
     "A row for each work-group: its id, the least and the greatest global id among its "
     "work-items, less the offset, and their number."},
    {0},
};

const Probe ids_probe = {
    .name = "ids",
    .question = "Which work-items make up each work-group of one launch?",
    .heading = "One launch",
    .report_question = "Which work-items make up each work-group?",
    .method = "Every work-item of one launch records the ids that the device gave it.",
    .method_version = 1,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = FIGURES,
    .analyse = analyse,
};
