/* Events are first sorted into groups by main suspect and manner, of which there can be only a few
 * for each column. Groups that tell the same story then merge, the lesser into the greater. */
#include "explain/faults.h"

#include <math.h>
#include <stdlib.h>

#include "base/cursor.h"

/* A manner is a Direction, with these flags. A doubtful event may be a false alarm. */
enum { BRIEF = 4, WIDESPREAD = 8, DOUBTFUL = 16, MANNERS = 32 };

/* A column's spikes are a fault of their own if they pass this multiple of an even share by this
 * margin, which chance does less than once in 10,000 times at any share. */
enum { SPIKE_MULTIPLE = 3, SPIKE_MARGIN = 6 };
enum {
    BRIEF_ROWS = 2,      /* an event this short is a spike */
    FEW_FAULTS = 3,      /* so few are quicker named than summed up */
    UPSET_SPARSENESS = 5 /* at least one row in this many is flagged while an upset lasts */
};

typedef struct Group Group;
struct Group {
    int key;
    Tally tally;
    CommonSuspects common;
    bool scattered; /* spikes, and no more of them than any column has */
    bool decisive;
    Fault fault;
    double seriousness, worst_seriousness;
    Group *merged_into;
    int place; /* among the faults, or NONE */
};

typedef struct {
    Pace pace;
    Chance chance;
    Group **by_key;
    Group **groups;
    int count;
    Spool drafts; /* Event, with its group's key for a fault */
    Arena arena;
} Sorter;

static void absorb(Group *group, const Group *other) {
    Fault *fault = &group->fault;
    const Fault *more = &other->fault;
    if (fault->events == 0) {
        *fault = *more;
    } else {
        fault->rows += more->rows;
        fault->events += more->events;
        fault->seconds += more->seconds;
        fault->first_row = MIN(fault->first_row, more->first_row);
        fault->last_row = MAX(fault->last_row, more->last_row);
        fault->start = fmin(fault->start, more->start);
        fault->end = fmax(fault->end, more->end);
    }
    if (other->worst_seriousness > group->worst_seriousness) {
        group->worst_seriousness = other->worst_seriousness;
        fault->worst = more->worst;
        fault->first_suspect = more->first_suspect;
    }
    if (more->peak > fault->peak) {
        fault->peak = more->peak;
        fault->peak_row = more->peak_row;
        fault->peak_cause = more->peak_cause;
    }
    group->decisive |= other->decisive;
    group->seriousness += other->seriousness;
    tally_merge(&group->tally, &other->tally);
}

static int key_of(const Event *event, const CommonSuspects *common) {
    bool brief = event->rows <= BRIEF_ROWS;
    if (common->count == 0 || (brief && common->widespread))
        return WIDESPREAD;
    int manner = common->widespread ? WIDESPREAD : (int)common->directions[0] | (brief ? BRIEF : 0);
    return (common->columns[0] + 1) * MANNERS + manner;
}

static Group group_of_one(const Incident *incident, const Event *event, double step) {
    double span = event->end - event->start + step;
    return (Group){.tally = incident->tally,
                   .fault = {.first_suspect = incident->first_suspect,
                             .worst = *event,
                             .peak_row = event->peak_row,
                             .peak = event->peak,
                             .peak_cause = incident->peak_cause,
                             .rows = event->rows,
                             .events = 1,
                             .first_row = event->first_row,
                             .last_row = event->last_row,
                             .start = event->start,
                             .end = event->end,
                             .seconds = isnan(span) ? 0 : fmin(span, (double)event->rows * step)},
                   .seriousness = incident->seriousness,
                   .worst_seriousness = incident->seriousness};
}

static bool sort_event(void *context, const Incident *incident, Error *error) {
    Sorter *sorter = context;
    CommonSuspects common = tally_common(&incident->tally);
    Event event = incident->event;
    event.column_count = common.count;
    for (int k = 0; k < common.count; k++)
        event.columns[k] = common.columns[k];
    bool decisive = incident->decisive || event.rows > sorter->chance.longest;
    event.fault = key_of(&event, &common) | (decisive ? 0 : DOUBTFUL);

    Group **group = &sorter->by_key[event.fault];
    if (!*group) {
        *group = NEW(&sorter->arena, Group, 1);
        if (!*group)
            return FAIL_MEMORY(error);
        **group = (Group){.key = event.fault, .decisive = decisive, .place = NONE};
        sorter->groups[sorter->count++] = *group;
    }
    Group single = group_of_one(incident, &event, sorter->pace.step);
    absorb(*group, &single);
    return spool_append(&sorter->drafts, &event, 1, error);
}

static int by_seriousness(const void *a, const void *b) {
    const Group *x = *(Group *const *)a, *y = *(Group *const *)b;
    int order = ORDER(y->seriousness, x->seriousness);
    return order ? order : ORDER(x->key, y->key);
}

/* Whether `common` has the other's main suspect, straying the same way. */
static bool includes_main(const CommonSuspects *common, const CommonSuspects *other) {
    for (int k = 0; other->count > 0 && k < common->count; k++)
        if (common->columns[k] == other->columns[0])
            return common->directions[k] == other->directions[0] ||
                   common->directions[k] == DIRECTION_MIXED ||
                   other->directions[0] == DIRECTION_MIXED;
    return false;
}

static int64_t span_of(const Group *group) {
    return group->fault.last_row - group->fault.first_row + 1;
}

static bool is_upset(const Group *group) {
    return group->common.widespread && group->fault.rows * UPSET_SPARSENESS >= span_of(group);
}

/* An upset begins and ends raggedly, so it reaches half its length further each way. It takes in
 * what lies within that reach, and another upset that only touches it. */
static bool is_within_reach(const Group *group, const Group *upset) {
    int64_t from = upset->fault.first_row - span_of(upset) / 2;
    int64_t to = upset->fault.last_row + span_of(upset) / 2;
    const Fault *fault = &group->fault;
    return is_upset(group) ? fault->last_row >= from && fault->first_row <= to
                           : fault->first_row >= from && fault->last_row <= to;
}

static bool belongs_to(const Group *lesser, const Group *greater) {
    const CommonSuspects *ours = &lesser->common, *theirs = &greater->common;
    if (is_upset(greater) && is_within_reach(lesser, greater))
        return !(lesser->key & BRIEF) || includes_main(theirs, ours);
    return ours->widespread == theirs->widespread && includes_main(theirs, ours) &&
           (theirs->widespread || includes_main(ours, theirs));
}

static void merge(Group *lesser, Group *greater) {
    absorb(greater, lesser);
    lesser->merged_into = greater;
}

static void characterise(Sorter *sorter, int signals) {
    int64_t brief_rows = 0;
    for (int k = 0; k < sorter->count; k++)
        brief_rows += sorter->groups[k]->key & BRIEF ? sorter->groups[k]->fault.rows : 0;
    for (int k = 0; k < sorter->count; k++) {
        Group *group = sorter->groups[k];
        double even_share = (double)(brief_rows - group->fault.rows) / MAX(2 * signals - 1, 1);
        group->common = tally_common(&group->tally);
        group->scattered = group->key & BRIEF &&
                           (double)group->fault.rows <= SPIKE_MULTIPLE * even_share + SPIKE_MARGIN;
    }
}

/* Ranks the groups and drops those that were merged. False if there were none. */
static bool close_ranks(Sorter *sorter) {
    int before = sorter->count;
    sorter->count = 0;
    for (int k = 0; k < before; k++)
        if (!sorter->groups[k]->merged_into)
            sorter->groups[sorter->count++] = sorter->groups[k];
    qsort((void *)sorter->groups, (size_t)sorter->count, sizeof(Group *), by_seriousness);
    return sorter->count < before;
}

static void merge_alike(const Sorter *sorter) {
    Group *hosts[MOST_FAULTS];
    int host_count = 0;
    for (int k = 0; k < sorter->count; k++) {
        Group *group = sorter->groups[k];
        for (int i = 0; i < host_count && !group->merged_into; i++)
            if (belongs_to(group, hosts[i]))
                merge(group, hosts[i]);
        if (!group->merged_into && !group->scattered && host_count < MOST_FAULTS)
            hosts[host_count++] = group;
    }
}

/* Makes the first scattered group stand for them all. `seen` has a clear flag for each column. */
static void sum_up_spikes(const Sorter *sorter, bool *seen) {
    Group *first = NULL;
    int columns = 0;
    for (int k = 0; k < sorter->count; k++) {
        Group *group = sorter->groups[k];
        if (!group->scattered)
            continue;
        columns += !seen[group->common.columns[0]];
        seen[group->common.columns[0]] = true;
        if (first) {
            merge(group, first);
            first->fault.scattered_columns = columns;
        } else {
            first = group;
        }
    }
    /* Spikes in many columns are many small faults, which matter less than one of their sum. */
    if (first)
        first->seriousness /= sqrt(columns);
}

/* Drops the least serious groups, for as long as false alarms could account for their rows. */
static int64_t dismiss_chance(Sorter *sorter) {
    int64_t rows = 0;
    for (int k = sorter->count - 1; k >= 0; k--) {
        Group **group = &sorter->groups[k];
        if ((*group)->decisive || (double)(rows + (*group)->fault.rows) > sorter->chance.rows)
            continue;
        rows += (*group)->fault.rows;
        *group = sorter->groups[--sorter->count];
    }
    close_ranks(sorter);
    return rows;
}

static Fault describe(const Group *group) {
    Fault fault = group->fault;
    fault.worst.fault = group->place;
    fault.brief = fault.worst.rows <= BRIEF_ROWS && fault.rows <= BRIEF_ROWS * fault.events;
    fault.seconds = isnan(fault.start) ? NAN : fault.seconds;
    fault.direction = DIRECTION_MIXED;
    fault.size = fault.reading = NAN;
    CommonSuspects common = tally_common(&group->tally);
    if (fault.scattered_columns > 0 || common.count == 0)
        return fault;
    for (int k = 0; k < common.count; k++) {
        fault.columns[k] = common.columns[k];
        fault.directions[k] = common.directions[k];
        fault.sizes[k] = common.sizes[k];
    }
    fault.column_count = common.count;
    fault.direction = common.directions[0];
    fault.size = common.sizes[0];
    fault.reading = common.reading;
    fault.widespread = common.widespread;
    return fault;
}

static bool list_faults(Sorter *sorter, int width, int signals, FaultList *list, Arena *arena) {
    bool *seen = NEW(&sorter->arena, bool, width);
    *list = (FaultList){.faults = NEW(arena, Fault, MOST_FAULTS)};
    if (sorter->arena.failed || !list->faults)
        return false;
    characterise(sorter, signals);
    close_ranks(sorter);
    do /* a merged upset reaches further, so more may follow */
        merge_alike(sorter);
    while (close_ranks(sorter));
    list->chance_rows = dismiss_chance(sorter);
    if (sorter->count > FEW_FAULTS)
        sum_up_spikes(sorter, seen);
    close_ranks(sorter);
    list->total = sorter->count;
    for (; list->count < MIN(sorter->count, MOST_FAULTS); list->count++) {
        sorter->groups[list->count]->place = list->count;
        list->faults[list->count] = describe(sorter->groups[list->count]);
    }
    return true;
}

static bool file_events(const Sorter *sorter, Spool *events, Error *error) {
    Cursor cursor = {.spool = &sorter->drafts};
    for (const Event *draft; (draft = cursor_next(&cursor, error));) {
        const Group *group = sorter->by_key[draft->fault];
        while (group->merged_into)
            group = group->merged_into;
        Event event = *draft;
        event.fault = group->place;
        if (!spool_append(events, &event, 1, error))
            return false;
    }
    return !cursor.failed;
}

bool faults_find(EventSearch search, int signals, Spool *events, FaultList *list, Arena *arena,
                 Error *error) {
    Sorter sorter = {.pace = search.pace,
                     .chance = search.chance,
                     .drafts = spool_make(sizeof(Event), events->budget)};
    sorter.by_key = NEW(&sorter.arena, Group *, (search.width + 1) * MANNERS);
    sorter.groups = NEW(&sorter.arena, Group *, (search.width + 1) * MANNERS);
    search.context = &sorter;
    search.take = sort_event;
    bool ok = (!sorter.arena.failed || FAIL_MEMORY(error)) && events_find(&search, error) &&
              (list_faults(&sorter, search.width, signals, list, arena) || FAIL_MEMORY(error)) &&
              file_events(&sorter, events, error);
    spool_free(&sorter.drafts);
    arena_free(&sorter.arena);
    return ok;
}
