#include "cli/judging.h"

#include "core/text.h"
#include "report/compare/criteria.h"

bool judging_read(const Arguments *arguments, Criteria *criteria, Error *error)
{
    Words ignored = option_values(arguments, "ignore");
    *criteria = (Criteria){.ignored = ignored.words, .ignored_count = ignored.count};

    Words thresholds = option_values(arguments, "threshold");
    for (size_t i = 0; i < thresholds.count; i++) {
        if (!criteria_add_threshold(criteria, thresholds.words[i], error))
            return error_wrap(error, "--threshold");
    }
    return true;
}

static bool check_name(const char *option, const char *name, const Result *const *results,
                       size_t count, Error *error)
{
    if (KIND_NAMES[names_find(KIND_NAMES, name)])
        return true;

    const char *complaint = name_complaint(name, true, results, count);
    return !complaint || error_set(error, "--%s: %s", option, complaint);
}

bool judging_check_names(const Criteria *criteria, const Result *const *results, size_t count,
                         Error *error)
{
    for (size_t i = 0; i < criteria->threshold_count; i++) {
        const char *name = criteria->thresholds[i].name;
        if (*name && !check_name("threshold", name, results, count, error))
            return false;
    }
    for (size_t i = 0; i < criteria->ignored_count; i++) {
        if (!check_name("ignore", criteria->ignored[i], results, count, error))
            return false;
    }
    return true;
}
