#include "cli/inputs.h"
#include "cli/known_probes.h"

#include <stdlib.h>

#include "core/temp.h"

static void release_paths(void *paths)
{
    path_list_free(paths);
}

bool inputs_paths(Words operands, PathList *list, Error *error)
{
    PathList *paths = temp_own(temp_array(1, sizeof *paths), release_paths);
    bool ok = true;
    for (size_t i = 0; ok && i < operands.count; i++)
        ok = path_list_add(paths, operands.words[i], error);
    *list = *paths;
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
