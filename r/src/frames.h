/* The library's frames, as lists of R's vectors. Nothing here knows one frame from another. */
#pragma once

#include "session.h"

/* Each frame of the session's result, by name. as_frame() in R makes a data frame of one. */
SEXP frames_of_result(Session *session);
SEXP frame_of_result(Session *session, const char *name);
