#include "core/text_list.h"

void text_list_add(TextList *list, const char *text)
{
    if (text)
        TEMP_APPEND(list->texts, list->count) = text;
}

void text_list_add_all(TextList *list, TextList more)
{
    for (size_t i = 0; i < more.count; i++)
        text_list_add(list, more.texts[i]);
}

bool text_list_add_once(TextList *list, const char *text)
{
    if (text_list_has(*list, text))
        return false;

    text_list_add(list, text);
    return true;
}

bool text_list_has(TextList list, const char *text)
{
    for (size_t i = 0; i < list.count; i++) {
        if (text_equal(list.texts[i], text))
            return true;
    }
    return false;
}

const char *text_list_joined(TextList list)
{
    char *joined = NULL;
    for (size_t i = 0; i < list.count; i++)
        text_append(&joined, "%s%s", i ? ", " : "", list.texts[i]);
    return temp_keep(joined);
}
