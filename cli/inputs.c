#include "cli/inputs.h"
#include "cli/known_probes.h"

#include <stdlib.h>

bool inputs_paths(Words operands, PathList *list, Error *error)
{
    *list = (PathList){0};
    for (size_t i = 0; i < operands.count; i++) {
        if (!path_list_add(list, operands.words[i], error)) {
            path_list_free(list);
            return false;
        }
    }
    return true;
}

bool inputs_count(Words operands, size_t *count, Error *error)
{
    PathList paths;
    bool ok = inputs_paths(operands, &paths, error);
    *count = paths.count;
    path_list_free(&paths);
    return ok;
}

bool inputs_load(Words operands, ResultList *list, Error *error)
{
    *list = (ResultList){0};

    PathList paths;
    bool ok = inputs_paths(operands, &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++) {
        Result *result = result_load(paths.paths[i], known_probes(), error);
        APPEND(list->results, list->count) = result;
        ok = result != NULL;
    }

    path_list_free(&paths);
    if (!ok)
        result_list_free(list);
    return ok;
}

void result_list_free(ResultList *list)
{
    for (size_t i = 0; i < list->count; i++)
        result_free(list->results[i]);
    free(list->results);
    *list = (ResultList){0};
}
