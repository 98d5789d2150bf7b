/* The sentences about the course of an event. */
#include <math.h>
#include <stdlib.h>

#include "output/story/story.h"

enum { NAMED = 3 };

static const char *say_reading(const Speaker *speaker, const Departure *one, double value) {
    return say_quantity(speaker, one->column, value, digits_to_tell_apart(value, one->usual));
}

/* A flag may be a trip, which nobody set. */
static const char *say_setting_verb(const Departure *one) {
    return one->usual + one->extreme == 1 && one->usual * one->extreme == 0 ? "switched"
                                                                            : "was changed";
}

const char *story_departure(const Speaker *speaker, const Departure *one) {
    double first = isnan(one->turn) ? one->extreme : one->turn;
    const char *verb = one->is_setting      ? say_setting_verb(one)
                       : first > one->usual ? "rose"
                                            : "fell";
    const char *text =
        say(speaker->arena, "%s %s from %s to %s", say_column(speaker, one->column), verb,
            say_cell(speaker, one->column, one->usual, digits_to_tell_apart(one->usual, first)),
            say_reading(speaker, one, first));
    if (isnan(one->turn))
        return text;
    return say(speaker->arena, "%s, and then %s to %s", text,
               one->extreme > first ? "rose" : "fell", say_reading(speaker, one, one->extreme));
}

const char *story_delay(const Speaker *speaker, const Departure *first, const Departure *one) {
    double seconds = fabs(one->time - first->time);
    if (one->row == first->row)
        return "at once";
    return say(speaker->arena, "%s later",
               has_clock(speaker->schema) && seconds > 0
                   ? say_duration(speaker->arena, seconds)
                   : say_counted(speaker->arena, llabs(one->row - first->row), "row"));
}

static const char *say_way(const Speaker *speaker, const Departure *one, double value) {
    return say(speaker->arena, "%s to %s",
               one->is_setting      ? "changed"
               : value > one->usual ? "up"
                                    : "down",
               say_reading(speaker, one, value));
}

static const char *say_follower(const Speaker *speaker, const Departure *first,
                                const Departure *one) {
    Arena *arena = speaker->arena;
    const char *when = say(arena, "followed %s", story_delay(speaker, first, one));
    if (departure_may_be_first(one, first))
        when = one->row == first->row ? "moved with it" : "was off by its next reading";
    const char *turn = isnan(one->turn) ? "" : say_way(speaker, one, one->turn);
    return say(arena, "%s %s (%s)", say_column(speaker, one->column), when,
               say_joined(arena, turn, ", then ", say_way(speaker, one, one->extreme)));
}

/* If the fault goes on, one that came back has not done so for good. */
static const char *say_return(const Speaker *speaker, const Fault *fault) {
    int count = fault->sequence.count, back = 0;
    for (int k = 0; k < count; k++)
        back += fault->sequence.items[k].back_row != NONE;
    if (back == 0 || fault->course == COURSE_ONGOING)
        return "";
    if (back == count)
        return count > 2 ? " All came back." : " Both came back.";
    return say(speaker->arena, " %d of the %d came back.", back, count);
}

/* It names the next to leave, among those that went far or are suspects. */
static const char *say_sequence(const Speaker *speaker, const Fault *fault) {
    const Departure *first = fault->sequence.items;
    const char *followers[NAMED - 1];
    int shown = 0, count = fault->sequence.count - 1;
    for (const Departure *one = first + 1; one <= first + count && shown < NAMED - 1; one++)
        if (one->is_decisive || one->column == fault->columns[0])
            followers[shown++] = say_follower(speaker, first, one);
    const char *rest = shown > 0 ? say_list(speaker->arena, followers, shown, count)
                                 : say(speaker->arena, "%s moved a little",
                                       say_counted(speaker->arena, count, "other"));
    return say(speaker->arena, "%s; %s.%s", story_departure(speaker, first), rest,
               say_return(speaker, fault));
}

/* Noise and rhythm need not move a level, and one sensor's drift is best told by its rate. */
static bool is_of_level(const Fault *fault) {
    FaultKind kind = fault->pattern.kind;
    return kind == FAULT_OFFSET || kind == FAULT_STATE ||
           (kind == FAULT_DRIFT && fault->column_count > 1);
}

/* One that is there from the table's start has no beginning to tell. */
static bool has_course(const Fault *fault) {
    return fault->sequence.count > 1 && sequence_origin(fault->sequence) && is_of_level(fault) &&
           !fault->is_retold && fault->course != COURSE_OPENING;
}

const char *story_fault_sequence(const Speaker *speaker, const Fault *fault) {
    if (!has_course(fault))
        return "";
    return say(speaker->arena, "%s%s",
               fault->events > 1 && !story_is_upset(fault) ? "In its worst event, " : "",
               say_sequence(speaker, fault));
}

/* Where the first to leave is also the one suspect, its offset says more. */
bool story_is_upset(const Fault *fault) {
    const Departure *first = sequence_origin(fault->sequence);
    return has_course(fault) && fault->sequence.count >= FEWEST_IN_UPSET &&
           4 * fault->worst.extent > 3 * fault->extent &&
           (fault->widespread || fault->column_count > 1 || first->column != fault->columns[0] ||
            first->is_setting);
}

/* All that may have been first. */
static const char *say_origin(const Speaker *speaker, DepartureList sequence) {
    const char *names[NAMED] = {0};
    int count = 0;
    bool are_level = true;
    for (const Departure *one = sequence.items; one < sequence.items + sequence.count; one++) {
        if (!one->is_decisive || !departure_may_be_first(one, sequence.items))
            continue;
        are_level &= one->row == sequence.items->row;
        if (count++ < NAMED)
            names[count - 1] = say_column(speaker, one->column);
    }
    if (count == 2 && !are_level)
        return say(speaker->arena, "%s or %s", names[0], names[1]);
    return say(speaker->arena, "%s%s", are_level ? "" : "one of ",
               say_list(speaker->arena, names, count > NAMED ? NAMED - 1 : count, count));
}

const char *story_upset(const Speaker *speaker, const Fault *fault) {
    Arena *arena = speaker->arena;
    const Departure *first = fault->sequence.items;
    const char *origin =
        first->is_setting
            ? say(arena, "after %s %s", say_column(speaker, first->column), say_setting_verb(first))
            : say(arena, "that began in %s", say_origin(speaker, fault->sequence));
    return say(arena, "An upset %s, at %s%s", origin, say_moment(speaker, first->row, first->time),
               fault->course == COURSE_ONGOING ? ", and is still going on" : "");
}

const Departure *story_changed_setting(const Fault *fault) {
    for (int k = 0; is_of_level(fault) && fault->column_count == 1 && k < fault->sequence.count;
         k++)
        if (fault->sequence.items[k].column == fault->columns[0])
            return fault->sequence.items[k].is_setting ? &fault->sequence.items[k] : NULL;
    return NULL;
}
