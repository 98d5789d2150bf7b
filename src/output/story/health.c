/* The sentences about ailing sensors and clocks. */
#include "output/story/story.h"

#include <math.h>

enum { VALUE_DIGITS = 7 };

static const char *say_spell(const Speaker *speaker, const Health *health) {
    return say_stretch(speaker, health->first_row, health->last_row, health->start, health->end);
}

static const char *say_times(Arena *arena, int64_t count) {
    return count == 2 ? "twice" : say_counted(arena, count, "time");
}

static const char *say_stuck(const Speaker *speaker, const Health *health) {
    Arena *arena = speaker->arena;
    const char *value = say_quantity(speaker, health->column, health->value, VALUE_DIGITS);
    bool still = health->last_row == speaker->findings->source->rows - 1 ||
                 health->end == speaker->findings->end;
    const char *text = still ? say(arena, "has been stuck at %s since %s", value,
                                   say_moment(speaker, health->first_row, health->start))
                             : say(arena, "was stuck at %s %s", value, say_spell(speaker, health));
    if (health->spells == 1)
        return text;
    return say(arena, "%s, the worst of %s", text, say_counted(arena, health->spells, "spell"));
}

static const char *say_time_trouble(const Speaker *speaker, const Health *health) {
    Arena *arena = speaker->arena;
    const char *where = say_row(speaker, health->first_row, health->start);
    bool once = health->spells == 1;
    if (health->trouble == TIME_REPEAT)
        return say(arena, "repeats itself in %s, %s %s", say_counted(arena, health->rows, "row"),
                   once ? "at" : "for longest at", where);
    const char *step = say_elapsed(speaker, fabs(health->value));
    const char *verb = health->trouble == TIME_GAP ? "jumps ahead" : "steps back";
    if (once)
        return say(arena, "%s by %s at %s", verb, step, where);
    return say(arena, "%s %s, the furthest by %s at %s", verb, say_times(arena, health->spells),
               step, where);
}

/* `columns` have the same trouble, which touches `rows` of their cells in all. */
static const char *say_ailment(const Speaker *speaker, const Health *health, int columns,
                               int64_t rows) {
    Arena *arena = speaker->arena;
    switch (health->kind) {
    case HEALTH_STUCK:
        return columns == 1 ? say_stuck(speaker, health)
                            : say(arena, "were stuck together %s", say_spell(speaker, health));
    case HEALTH_DEAD:
        return say(arena, "%s had no reading since %s", agreeing(columns, "has", "have"),
                   say_moment(speaker, health->first_row, health->start));
    case HEALTH_DROPOUT:
        if (health->spells == 1)
            return say(arena, "had no reading %s", say_spell(speaker, health));
        return say(arena, "dropped out %s (%s), for longest %s", say_times(arena, health->spells),
                   say_counted(arena, health->rows, "row"), say_spell(speaker, health));
    case HEALTH_CODE:
        return say(arena, "%s %s in %s, which was taken to mean no reading",
                   agreeing(columns, "reads", "read"),
                   say_number(arena, health->value, VALUE_DIGITS),
                   say_counted(arena, rows, agreeing(columns, "row", "cell")));
    case HEALTH_INTERPOLATED:
        return say(arena, "ran in a straight line %s, as if a gap had been filled in%s",
                   say_spell(speaker, health),
                   health->spells == 1 ? ""
                                       : say(arena, "; it is the longest of %s",
                                             say_counted(arena, health->spells, "spell")));
    case HEALTH_TIME:
        return say_time_trouble(speaker, health);
    }
    return "";
}

const char *story_health(const Speaker *speaker, const Health *health) {
    return say(speaker->arena, "%s %s.", say_column(speaker, health->column),
               say_ailment(speaker, health, 1, health->rows));
}

/* A logger that fails takes many columns with it, and that is one piece of news. */
static bool same_trouble(const Health *a, const Health *b) {
    if (a->kind != b->kind || a->kind == HEALTH_TIME)
        return false;
    if (a->kind == HEALTH_CODE)
        return a->value == b->value;
    return a->first_row == b->first_row && a->last_row == b->last_row && a->rows == b->rows &&
           a->spells == b->spells;
}

TextList story_all_health(const Speaker *speaker) {
    Arena *arena = speaker->arena;
    const Health *health = speaker->findings->screen.health;
    int count = speaker->findings->screen.health_count;
    TextList lines = {NEW(arena, const char *, count), 0};
    bool *told = NEW(arena, bool, count);
    int *columns = NEW(arena, int, count);
    for (int i = 0; i < count && !arena->failed; i++) {
        if (told[i])
            continue;
        int alike = 0;
        int64_t rows = 0;
        for (int k = i; k < count; k++)
            if (k == i || same_trouble(&health[i], &health[k])) {
                told[k] = true;
                columns[alike++] = health[k].column;
                rows += health[k].rows;
            }
        lines.items[lines.count++] = say(arena, "%s %s.", say_columns(speaker, columns, alike),
                                         say_ailment(speaker, &health[i], alike, rows));
    }
    return lines;
}
