#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

#include "input/decode/decoders.h"

typedef struct {
    Decoder decoder;
    iconv_t converter;
} Encoding;

static bool decode(Decoder *decoder, const char *name, Bytes *in, Bytes *out, Error *error) {
    iconv_t converter = ((Encoding *)decoder)->converter;
    if (iconv(converter, &in->data, &in->size, &out->data, &out->size) == (size_t)-1 &&
        errno == EILSEQ)
        return FAIL(error, ASTRAY_BAD_INPUT, "%s: the text is not in the given --encoding", name);
    return true;
}

static void close_encoding(Decoder *decoder) {
    iconv_close(((Encoding *)decoder)->converter);
    free(decoder);
}

bool encoding_decoder(const char *encoding, Decoder **decoder, Error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return FAIL(error, ASTRAY_BAD_USAGE,
                    "--encoding: '%s' is unknown; expected one such as windows-1252 or utf-16 "
                    "(`iconv -l` lists them)",
                    encoding);
    Encoding *state = malloc(sizeof *state);
    if (!state) {
        iconv_close(converter);
        return FAIL_MEMORY(error);
    }
    *state = (Encoding){{.decode = decode, .close = close_encoding}, converter};
    *decoder = &state->decoder;
    return true;
}
