/* A list of texts on the temporary stack (see temp.h). It starts as {0}, and copies no text. */
#pragma once

#include "core/temp.h"
#include "core/text.h"

typedef struct {
    const char **texts;
    size_t count;
} TextList;

/* NULL adds nothing. */
void text_list_add(TextList *list, const char *text);
void text_list_add_all(TextList *list, TextList more);
bool text_list_has(TextList list, const char *text);

/* False if the list had it already. */
bool text_list_add_once(TextList *list, const char *text);

#define text_list_format(list, ...) text_list_add((list), temp_format(__VA_ARGS__))

/* With commas between them. NULL for an empty list. */
const char *text_list_joined(TextList list);
