#include "cli/inputs.h"
#include "cli/known_probes.h"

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
        Result *result = result_keep(result_load(paths.paths[i], known_probes(), error));
        TEMP_APPEND(list->results, list->count) = result;
        ok = result != NULL;
    }
    return ok;
}
