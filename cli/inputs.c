#include "cli/inputs.h"

#include "probes/probes.h"
#include "probes/split/ids.h"
#include "tune/sweep/sweep.h"

ProbeList known_probes(void)
{
    static const Probe **known;
    if (!known) {
        size_t count = 0;
        for (ProbeList probe = PROBES; *probe; probe++)
            APPEND(known, count) = *probe;
        APPEND(known, count) = &sweep_probe;
        APPEND(known, count) = &ids_probe;
        APPEND(known, count) = NULL;
    }
    return known;
}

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
