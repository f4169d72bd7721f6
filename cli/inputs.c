#include "cli/inputs.h"
#include "cli/known_probes.h"

bool inputs_paths(Words operands, TextList *list, Error *error)
{
    *list = (TextList){0};
    bool ok = true;
    for (size_t i = 0; ok && i < operands.count; i++)
        ok = path_list_add(list, operands.words[i], error);
    return ok;
}

bool inputs_load(Words operands, ResultList *list, Error *error)
{
    *list = (ResultList){0};

    TextList paths;
    bool ok = inputs_paths(operands, &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++) {
        Result *result = result_keep(result_load(paths.texts[i], known_probes(), error));
        TEMP_APPEND(list->results, list->count) = result;
        ok = result != NULL;
    }
    return ok;
}
