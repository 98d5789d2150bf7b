#include "base/team.h"

#include <stdlib.h>

#include "base/common.h"
#include "base/event_count.h"

typedef struct {
    Team *team;
    Thread thread;
    EventCount calls;
} Member;

struct Team {
    int size, started;
    atomic_bool busy;
    TeamWork work; /* NULL to dismiss the members */
    void *context;
    int64_t calls; /* of all members; each is answered when its work is done */
    EventCount answers;
    Member members[];
};

static void *serve(void *argument) {
    Member *member = argument;
    Team *team = member->team;
    for (int64_t call = 1; event_count_await(&member->calls, call) && team->work; call++) {
        team->work(team->context, (int)(member - team->members));
        event_count_add(&team->answers, 1);
    }
    return NULL;
}

Team *team_new(int size) {
    Team *team = malloc(sizeof *team + (size_t)size * sizeof(Member));
    if (team)
        *team = (Team){.size = size, .started = 1, .answers = EVENT_COUNT_ZERO};
    return team;
}

void team_free(Team *team) {
    if (!team)
        return;
    team->work = NULL;
    for (int i = 1; i < team->started; i++)
        event_count_add(&team->members[i].calls, 1);
    for (int i = 1; i < team->started; i++)
        thread_join(team->members[i].thread);
    free(team);
}

/* Returns how many of those wanted there are. */
static int start_members(Team *team, int wanted) {
    for (; team->started < MIN(wanted, team->size); team->started++) {
        Member *member = &team->members[team->started];
        *member = (Member){team, .calls = EVENT_COUNT_ZERO};
        if (!thread_start(&member->thread, serve, member))
            break;
    }
    return MIN(wanted, team->started);
}

static void run_together(Team *team, int wanted, TeamWork work, void *context) {
    team->work = work;
    team->context = context;
    for (int i = 1, count = start_members(team, wanted); i < count; i++, team->calls++)
        event_count_add(&team->members[i].calls, 1);
    work(context, 0);
    event_count_await(&team->answers, team->calls);
}

void team_run(Team *team, int wanted, TeamWork work, void *context) {
    if (team && !atomic_exchange(&team->busy, true)) {
        run_together(team, wanted, work, context);
        team->busy = false;
        return;
    }
    Team *own = wanted > 1 ? team_new(wanted) : NULL;
    if (own)
        run_together(own, wanted, work, context);
    else
        work(context, 0);
    team_free(own);
}
