#include "report/record.h"

#include <math.h>
#include <stdlib.h>

#include "core/alloc.h"
#include "core/temp.h"
#include "core/text.h"
#include "report/markup.h"
#include "report/page.h"

Record record_begin(FILE *out, Format format, const char *const *columns)
{
    Record record = {.out = out, .columns = columns};
    if (format == FORMAT_JSON) {
        record.json = alloc_checked(cJSON_CreateObject());
        return record;
    }

    for (size_t c = 0; columns[c]; c++) {
        record.numbers[c] = (double)NAN;
        fprintf(out, "%s%c", columns[c], columns[c + 1] ? ',' : '\n');
    }
    return record;
}

void record_end(Record *outermost)
{
    if (outermost->json)
        page_json(outermost->out, outermost->json);
}

static const char *on_one_line(const cJSON *json)
{
    return temp_keep(alloc_checked(cJSON_PrintUnformatted(json)));
}

void record_end_with_list(Record *outermost, const char *key, size_t count, RecordAddItem add_item,
                          const void *context)
{
    FILE *out = outermost->out;
    fputs("{\n", out);
    for (const cJSON *member = outermost->json->child; member; member = member->next)
        fprintf(out, "  \"%s\": %s,\n", member->string, on_one_line(member));
    cJSON_Delete(outermost->json);

    fprintf(out, "  \"%s\": [\n", key);
    for (size_t i = 0; i < count; i++) {
        TempMark mark = temp_mark();
        Record item = record_begin(out, FORMAT_JSON, NULL);
        add_item(&item, i, context);
        fprintf(out, "    %s%s\n", on_one_line(item.json), i + 1 < count ? "," : "");
        cJSON_Delete(item.json);
        temp_release(mark);
    }
    fputs("  ]\n}\n", out);
}

Record record_object(const Record *parent, const char *key)
{
    Record record = *parent;
    record.json = parent->json ? json_set(parent->json, key, cJSON_CreateObject()) : NULL;
    return record;
}

Record record_list(const Record *parent, const char *key)
{
    Record list = *parent;
    list.json = parent->json ? json_set(parent->json, key, cJSON_CreateArray()) : NULL;
    return list;
}

Record record_item(const Record *list)
{
    Record record = *list;
    record.json = list->json ? json_append_object(list->json) : NULL;
    return record;
}

static void set_value(Record *record, ValueName name, const char *text, double number)
{
    if (record->json && name.key && text)
        json_set_text(record->json, name.key, text);
    else if (record->json && name.key)
        json_set_number(record->json, name.key, number);
    if (record->json || !name.column)
        return;

    size_t c = names_find(record->columns, name.column);
    if (!record->columns[c] || c >= RECORD_MAX_COLUMNS)
        abort();
    record->texts[c] = text;
    record->numbers[c] = number;
}

void record_text(Record *record, ValueName name, const char *text)
{
    set_value(record, name, text, (double)NAN);
}

void record_number(Record *record, ValueName name, double number)
{
    set_value(record, name, NULL, number);
}

void record_count(Record *record, ValueName name, size_t count)
{
    set_value(record, name, NULL, (double)count);
}

void record_json(Record *record, const char *key, cJSON *value)
{
    if (record->json)
        json_set(record->json, key, value);
    else
        cJSON_Delete(value);
}

void record_append_text(Record *list, const char *text)
{
    if (list->json)
        json_append_text(list->json, text);
}

void record_line(const Record *record, const char *kind)
{
    if (record->json)
        return;

    TempMark mark = temp_mark();
    fputs(kind, record->out);
    for (size_t c = 1; record->columns[c]; c++) {
        fputc(',', record->out);
        if (record->texts[c])
            markup_put_csv(record->out, temp_keep(text_clean(record->texts[c])));
        else if (isfinite(record->numbers[c]))
            fprintf(record->out, "%.15g", record->numbers[c]);
    }
    fputc('\n', record->out);
    temp_release(mark);
}
