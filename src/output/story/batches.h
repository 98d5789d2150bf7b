/* Words and sentences about batches. Those that are said are printable; all live in the arena. */
#pragma once

#include "output/story/phrases.h"

/* ---- For other programs ---- */

/* A sensor's name, or "duration". */
const char *batch_cause_name(const BatchPlan *plan, Feature feature);
/* A step's name, a part such as "17-33%", or "whole". */
const char *batch_phase_name(const BatchPlan *plan, int phase, Arena *arena);
const char *feature_kind_name(FeatureKind kind);

/* ---- For people ---- */

const BatchNoun *batch_noun(const BatchPlan *plan);
/* "1 shot", "16 unusual shots". `adjective` is "" or ends in a space. */
const char *say_batches(const BatchPlan *plan, int64_t count, const char *adjective, Arena *arena);
/* "shot 412" */
const char *say_batch(const BatchPlan *plan, const Batch *batch, Arena *arena);

/* "in the hold step" */
const char *say_where(const BatchPlan *plan, int phase, Arena *arena);
/* "cyc_02 runs about 3.6 too low in the hold step" */
const char *say_deviation(const BatchPlan *plan, const Deviation *deviation, Arena *arena);
/* That for its cause, or that it is partial. */
const char *story_batch(const BatchPlan *plan, const BatchVerdict *verdict, Arena *arena);

const char *story_batch_headline(const Speaker *speaker);
const char *story_batch_fault(const Speaker *speaker, const BatchFault *fault);
/* These are "" if there is nothing to say. */
const char *story_batch_rule(const Speaker *speaker, const BatchFault *fault);
const char *story_partial_batches(const Speaker *speaker);
const char *story_batch_suggestion(const Speaker *speaker);
/* How the batches were divided and compared. */
const char *story_batch_basis(const BatchPlan *plan, Arena *arena);
