/* Output for scripts: a command describes its answer once, as named and typed values, and gets JSON
 * or CSV from that description.
 *
 * Records nest, as the objects and arrays of JSON do. A value has a key in JSON, a column in CSV,
 * or both, and a format passes over the values that it has no name for. CSV has a line wherever
 * record_line() is called. A record starts with the cells that its parent has at that time, so a
 * line also holds what its ancestors said: a finding's line names its probe.
 *
 * Any text stays text. NULL, and a number that is not finite, give null or an empty cell. A column
 * that was not declared aborts. Records are plain values that own nothing; texts must last until
 * the record's last line. */
#pragma once

#include <stdio.h>

#include "core/json.h"
#include "report/table.h"

enum {
    RECORD_MAX_COLUMNS = 24
};

typedef struct {
    const char *key;    /* NULL to leave the value out of JSON */
    const char *column; /* NULL to leave it out of CSV */
} ValueName;

#define KEY(name) ((ValueName){.key = (name)})
#define COLUMN(name) ((ValueName){.column = (name)})
#define BOTH(name) ((ValueName){(name), (name)})

typedef struct {
    FILE *out;
    cJSON *json; /* NULL in CSV */
    const char *const *columns;
    const char *texts[RECORD_MAX_COLUMNS];
    double numbers[RECORD_MAX_COLUMNS]; /* for the cells that have no text */
} Record;

/* The outermost record, in FORMAT_JSON or FORMAT_CSV. `columns` ends in NULL; the first is for the
 * kind of each line. The output is complete after record_end(). */
Record record_begin(FILE *out, Format format, const char *const *columns);
void record_end(Record *outermost);

/* In place of record_end(), for JSON that ends in a list too long to hold in memory. Each item is
 * filled in by `add_item` and printed at once, on a line of its own. `columns` may then be NULL. */
typedef void (*RecordAddItem)(Record *item, size_t index, const void *context);
void record_end_with_list(Record *outermost, const char *key, size_t count, RecordAddItem add_item,
                          const void *context);

/* A record or a list under a key, and a record at the end of a list. */
Record record_object(const Record *parent, const char *key);
Record record_list(const Record *parent, const char *key);
Record record_item(const Record *list);

/* Each replaces an earlier value of that name. */
void record_text(Record *record, ValueName name, const char *text);
void record_number(Record *record, ValueName name, double number);
void record_count(Record *record, ValueName name, size_t count);

/* These have no cell. The first takes `value` over, and the second adds to the end of a list. */
void record_json(Record *record, const char *key, cJSON *value);
void record_append_text(Record *list, const char *text);

/* Prints the record's cells as a line of CSV. */
void record_line(const Record *record, const char *kind);
