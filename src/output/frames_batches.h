/* The frames about batches, which frames.c lists. */
#pragma once

#include "output/frame.h"

extern const Field batch_fields[], batch_fault_fields[], batch_feature_fields[];

void frame_add_batches(Frame *frame, const Speaker *speaker);
void frame_add_batch_faults(Frame *frame, const Speaker *speaker);
void frame_add_batch_features(Frame *frame, const Speaker *speaker, const BatchDetail *detail);
