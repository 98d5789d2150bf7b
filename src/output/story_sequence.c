/* The sentences about the course of an event. */
#include <math.h>
#include <stdlib.h>

#include "output/story.h"

enum { NAMED = 3 };

static const char *say_from_to(const Speaker *speaker, const Departure *one) {
    double from = one->usual, to = one->extreme;
    return say(speaker->arena, "from %s to %s",
               say_cell(speaker, one->column, from, digits_to_tell_apart(from, to)),
               say_quantity(speaker, one->column, to, digits_to_tell_apart(to, from)));
}

const char *story_departure(const Speaker *speaker, const Departure *one) {
    return say(speaker->arena, "%s %s %s", say_column(speaker, one->column),
               one->is_setting             ? "was changed"
               : one->extreme > one->usual ? "rose"
                                           : "fell",
               say_from_to(speaker, one));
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

static const char *say_follower(const Speaker *speaker, const Departure *first,
                                const Departure *one) {
    const char *way = one->is_setting ? "changed" : one->extreme > one->usual ? "up" : "down";
    return say(speaker->arena, "%s %s%s (%s to %s)", say_column(speaker, one->column),
               one == first + 1 ? "followed " : "", story_delay(speaker, first, one), way,
               say_quantity(speaker, one->column, one->extreme,
                            digits_to_tell_apart(one->extreme, one->usual)));
}

static const char *say_return(const Speaker *speaker, DepartureList sequence) {
    int still_off = 0;
    for (int k = 0; k < sequence.count; k++)
        still_off += sequence.items[k].back_row == NONE;
    if (still_off == 0)
        return sequence.count > 2 ? " All came back." : " Both came back.";
    return still_off == sequence.count
               ? ""
               : say(speaker->arena, " %d came back.", sequence.count - still_off);
}

static const char *say_sequence(const Speaker *speaker, DepartureList sequence) {
    const char *followers[NAMED];
    int shown = MIN(sequence.count, NAMED) - 1;
    for (int k = 0; k < shown; k++)
        followers[k] = say_follower(speaker, sequence.items, &sequence.items[k + 1]);
    return say(speaker->arena, "%s; %s.%s", story_departure(speaker, sequence.items),
               say_list(speaker->arena, followers, shown, sequence.count - 1),
               say_return(speaker, sequence));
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
               say_sequence(speaker, fault->sequence));
}

/* Where the first to leave is also the one suspect, its offset says more. */
bool story_is_upset(const Fault *fault) {
    const Departure *first = sequence_origin(fault->sequence);
    return has_course(fault) && fault->sequence.count >= FEWEST_IN_UPSET &&
           4 * fault->worst.extent > 3 * fault->extent &&
           (fault->widespread || fault->column_count > 1 || first->column != fault->columns[0] ||
            first->is_setting);
}

/* Of sensors that leave in the same row, none is known to be first. */
static const char *say_origin(const Speaker *speaker, DepartureList sequence) {
    int columns[NAMED], count = 0;
    while (count < sequence.count && sequence.items[count].row == sequence.items->row)
        count++;
    for (int k = 0; k < MIN(count, NAMED); k++)
        columns[k] = sequence.items[k].column;
    if (count <= NAMED)
        return say_columns(speaker, columns, count);
    return say(speaker->arena, "%s and %d others at once", say_column(speaker, columns[0]),
               count - 1);
}

const char *story_upset(const Speaker *speaker, const Fault *fault) {
    const Departure *first = sequence_origin(fault->sequence);
    const char *name = first->is_setting ? say_column(speaker, first->column)
                                         : say_origin(speaker, fault->sequence);
    return say(speaker->arena,
               first->is_setting ? "An upset after %s was changed, at %s%s"
                                 : "An upset that began in %s, at %s%s",
               name, say_moment(speaker, first->row, first->time),
               fault->course == COURSE_ONGOING ? ", and is still going on" : "");
}

const Departure *story_changed_setting(const Fault *fault) {
    for (int k = 0; is_of_level(fault) && fault->column_count == 1 && k < fault->sequence.count;
         k++)
        if (fault->sequence.items[k].column == fault->columns[0])
            return fault->sequence.items[k].is_setting ? &fault->sequence.items[k] : NULL;
    return NULL;
}
