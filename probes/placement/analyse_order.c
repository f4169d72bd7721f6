/* The order in which groups start, from their tickets alone. */
#include "probes/placement/placement.h"

#include "core/integers.h"
#include "core/temp.h"

typedef struct {
    size_t group;
    bool drawn;
    bool is_start;
} Ticket;

typedef struct {
    size_t most_alive;
    size_t
        from_rising; /* the most places by which a group's start is off the order of rising ids */
    size_t from_falling;
} Starts;

static bool place_ticket(Ticket *tickets, size_t count, double number, Ticket ticket)
{
    size_t at = whole_or_zero(number);
    if ((double)at != number || at >= count || tickets[at].drawn)
        return false;

    tickets[at] = ticket;
    return true;
}

/* The tickets in the order drawn. NULL if one was drawn twice, or a group ends before it starts. */
static Ticket *read_tickets(const Series *timeline)
{
    size_t groups = series_rows(timeline);
    Ticket *tickets = temp_array(2 * groups, sizeof *tickets);

    bool whole = groups > 0;
    for (size_t group = 0; whole && group < groups; group++) {
        double start = series_value(timeline, group, "start_ticket");
        double end = series_value(timeline, group, "end_ticket");
        whole = start < end && series_value(timeline, group, "group") == (double)group &&
                place_ticket(tickets, 2 * groups, start, (Ticket){group, true, true}) &&
                place_ticket(tickets, 2 * groups, end, (Ticket){group, true, false});
    }

    return whole ? tickets : NULL;
}

static size_t distance(size_t a, size_t b)
{
    return a > b ? a - b : b - a;
}

static Starts replay(const Ticket *tickets, size_t groups)
{
    Starts starts = {0};
    size_t started = 0;
    for (size_t i = 0; i < 2 * groups; i++) {
        if (!tickets[i].is_start)
            continue;

        size_t group = tickets[i].group;
        starts.from_rising = max_u64(starts.from_rising, distance(started, group));
        starts.from_falling = max_u64(starts.from_falling, distance(started, groups - 1 - group));

        size_t ended = i - started;
        started++;
        starts.most_alive = max_u64(starts.most_alive, started - ended);
    }
    return starts;
}

/* Where each unit takes a range of ids, most groups start only once the one before has ended. In a
 * random order, fewer than half do. */
static bool starts_in_runs(const Series *timeline)
{
    const double most = 0.65;

    size_t followers = 0;
    for (size_t group = 1; group < series_rows(timeline); group++)
        followers += series_value(timeline, group, "start_ticket") >
                     series_value(timeline, group - 1, "end_ticket");
    return (double)followers >= most * (double)series_rows(timeline);
}

/* Groups that start together draw tickets in any order, so only the order of waves is tested. */
static const char *order_in_words(const Series *timeline, Starts starts)
{
    if (starts.from_rising < starts.most_alive)
        return "by rising group id";
    if (starts.from_falling < starts.most_alive)
        return "by falling group id";
    return starts_in_runs(timeline) ? "in runs of consecutive group ids" : "not by group id";
}

bool placement_analyse_order(ProbeResult *result, Error *why_not)
{
    const Series *timeline = probe_result_series(result, "timeline");
    Ticket *tickets = read_tickets(timeline);
    if (!tickets) {
        error_set(why_not, "the timeline lacks the tickets of some groups");
        finding_add_unsettled(result, "dispatch_order", "%s", why_not->message);
        return false;
    }

    Starts starts = replay(tickets, series_rows(timeline));
    if (starts.most_alive < series_rows(timeline))
        finding_add_text(result, "dispatch_order", order_in_words(timeline, starts));
    else
        finding_add_unsettled(result, "dispatch_order", "all the groups were alive at once");

    return true;
}
