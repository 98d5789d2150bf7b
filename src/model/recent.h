/* What each sensor has lately done: the range of its readings, and its error where the model says
 * what it should be. A row that is far from that is news even while an older fault stands, and one
 * that is near it is no news. So this serves both the alarms and --adapt. It takes a few steps for
 * each cell, and past rows alone. */
#pragma once

#include "base/tape.h"
#include "model/model.h"

typedef struct Recent Recent;

/* It lives in the arena, which notes a failure. With `adapts`, it revises verdicts. */
Recent *recent_new(const Model *model, Isa isa, bool adapts, Arena *arena);

/* How far a row is from the recent ones. */
typedef struct {
    float size;      /* over 1, it is news. 0 unless the row is an outlier */
    int column;      /* that is furthest, or NONE */
    double offset;   /* its reading less what recent rows imply */
    bool is_outward; /* it is further from the baseline too, so this is no recovery */
    bool is_beyond;  /* the reading itself has left its recent range */
    bool is_sudden;  /* and it did so in one jump, in this row or just before */
} Surprise;

/* Takes row i of a block that the scorer has scored, once the score is complete. `is_odd` says that
 * a cell is beyond its fence. */
Surprise recent_step(Recent *recent, const Scorer *scorer, const Block *block, int i, bool *is_odd,
                     RowScore *score);

/* One sensor's recent errors. */
typedef struct {
    double level; /* in their standard deviations in the baseline */
    double slow;  /* likewise, over some hundreds of rows */
    double unit;  /* that deviation, in the sensor's own units */
    /* Over the most that the baseline had, or 0: their steps from row to row, and their swings
     * about the level. */
    double noise, swing;
    bool is_rough;   /* the swings are no slower than noise */
    bool is_centred; /* the level is within them, or an ordinary one */
} Lately;

/* Whether no sensor's noise or swing is over that. */
bool recent_is_calm(const Recent *recent, double ratio);

/* All 0 for a column that is no signal. */
Lately recent_of(const Recent *recent, int column);

/* Saves or restores what is known of one column, or of the whole table for NONE. */
void recent_exchange(Recent *recent, int column, Tape *tape);
