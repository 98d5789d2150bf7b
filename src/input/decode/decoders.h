/* The decoders that a byte stream can be passed through. */
#pragma once

#include "input/byte_stream.h"

/* Any number of members or frames, one after another. NULL if memory runs out. */
Decoder *gzip_decoder(void);
Decoder *zstd_decoder(void);

/* From `encoding`, as iconv names it, to UTF-8. */
bool encoding_decoder(const char *encoding, Decoder **decoder, Error *error);
