#include "report/compare/setup.h"

#include <string.h>

#include "core/sort.h"
#include "core/text_list.h"
#include "report/finding_text.h"

/* Options that say where a run's output goes or which device it uses, and change no finding. */
static const struct {
    const char *name;
    bool has_value;
} NEUTRAL_OPTIONS[] = {
    {"-o", true},      {"--output", true},      {"-d", true},           {"--device", true},
    {"--label", true}, {"--expect-gpus", true}, {"--anonymize", false},
};

/* How many words to pass over from this one on, or 0 if it matters. */
static size_t neutral_words(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(NEUTRAL_OPTIONS); i++) {
        size_t length = strlen(NEUTRAL_OPTIONS[i].name);
        if (strncmp(word, NEUTRAL_OPTIONS[i].name, length) == 0)
            return NEUTRAL_OPTIONS[i].has_value && !word[length] ? 2 : 1;
    }
    return 0;
}

static const char *options_text(const Result *result)
{
    const char *text = NULL;

    size_t skip = 0;
    const cJSON *word = NULL;
    cJSON_ArrayForEach(word, result->arguments)
    {
        skip = skip > 1 ? skip - 1 : neutral_words(word->valuestring);
        if (skip == 0)
            text = temp_join(text, " ", word->valuestring);
    }
    return text ? text_trim(temp_copy(text)) : NULL;
}

static void keep_unless_agreed(Setup *setup, SetupRow row)
{
    bool agreed = setup->result_count > 1;
    for (size_t i = 1; i < setup->result_count; i++)
        agreed = agreed && text_equal(row.values[0], row.values[i]);

    if (!agreed)
        TEMP_APPEND(setup->rows, setup->row_count) = row;
}

static void add_header_rows(Setup *setup, const Result *const *results)
{
    static const char *const NAMES[] = {"device", "part", "backend", "platform", "driver", "uuid",
                                        "pci",    "host", "os",      "wgprobe",  "options"};

    SetupRow rows[COUNT_OF(NAMES)];
    for (size_t r = 0; r < COUNT_OF(NAMES); r++)
        rows[r] = (SetupRow){NAMES[r], temp_array(setup->result_count, sizeof(const char *))};

    for (size_t i = 0; i < setup->result_count; i++) {
        const Result *result = results[i];
        const DeviceRecord *device = &result->device;
        const char *part = device_part_text(device);
        const char *values[COUNT_OF(NAMES)] = {device->name,        part,
                                               device->backend,     device->platform,
                                               device->driver,      device->uuid,
                                               device->pci,         result->label,
                                               result->os,          result->tool_version,
                                               options_text(result)};

        for (size_t r = 0; r < COUNT_OF(NAMES); r++)
            rows[r].values[i] = values[r] && *values[r] ? values[r] : NULL;
    }

    for (size_t r = 0; r < COUNT_OF(NAMES); r++)
        keep_unless_agreed(setup, rows[r]);
}

static const char *member_text(const cJSON *member)
{
    if (cJSON_IsNumber(member))
        return number_text(member->valuedouble);
    if (cJSON_IsBool(member))
        return cJSON_IsTrue(member) ? "yes" : "no";
    return cJSON_GetStringValue(member);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* A row for each key of any of the objects, one for each result, in the order of the alphabet. */
static void add_member_rows(Setup *setup, const cJSON *const *objects, const char *prefix)
{
    TextList keys = {0};
    for (size_t i = 0; i < setup->result_count; i++) {
        for (const cJSON *item = objects[i] ? objects[i]->child : NULL; item; item = item->next)
            text_list_add_once(&keys, item->string);
    }
    sort_array(keys.texts, keys.count, sizeof *keys.texts, by_text);

    for (size_t k = 0; k < keys.count; k++) {
        SetupRow row = {temp_join(prefix, " ", keys.texts[k]),
                        temp_array(setup->result_count, sizeof(const char *))};
        for (size_t i = 0; i < setup->result_count; i++)
            row.values[i] = member_text(json_get(objects[i], keys.texts[k]));
        keep_unless_agreed(setup, row);
    }
}

Setup setup_differences(const Result *const *results, size_t count)
{
    Setup setup = {.result_count = count};
    add_header_rows(&setup, results);

    const cJSON **objects = temp_array(count, sizeof(const cJSON *));
    for (size_t i = 0; i < count; i++)
        objects[i] = results[i]->environment;
    add_member_rows(&setup, objects, NULL);

    for (size_t i = 0; i < count; i++)
        objects[i] = results[i]->device.reported;
    add_member_rows(&setup, objects, "reported");

    return setup;
}

Setup setup_members(const cJSON *object)
{
    Setup setup = {.result_count = 1};
    add_member_rows(&setup, &object, NULL);
    return setup;
}
