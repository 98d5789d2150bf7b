#include <stdlib.h>
#include <zlib.h>

#include "input/decode/decoders.h"

enum { GZIP_WRAPPER = 16 }; /* added to zlib's window size */

typedef struct {
    Decoder decoder;
    z_stream zlib;
} Gzip;

static bool decode(Decoder *decoder, const char *name, Bytes *in, Bytes *out, Error *error) {
    z_stream *zlib = &((Gzip *)decoder)->zlib;
    while (!decoder->midway && in->size && *in->data == 0)
        bytes_advance(in, 1); /* gzip allows padding after a member */
    if (!decoder->midway && !in->size)
        return true;

    zlib->next_in = (Bytef *)in->data;
    zlib->avail_in = (uInt)in->size;
    zlib->next_out = (Bytef *)out->data;
    zlib->avail_out = (uInt)out->size;
    int status = inflate(zlib, Z_NO_FLUSH);
    bytes_advance(in, in->size - zlib->avail_in);
    bytes_advance(out, out->size - zlib->avail_out);

    decoder->midway = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        status = inflateReset(zlib);
    if (status == Z_MEM_ERROR)
        return FAIL_MEMORY(error);
    return status == Z_OK || status == Z_BUF_ERROR ||
           FAIL(error, ASTRAY_BAD_INPUT, "%s: the gzip data is damaged (%s)", name,
                zlib->msg ? zlib->msg : zError(status));
}

static void close_gzip(Decoder *decoder) {
    inflateEnd(&((Gzip *)decoder)->zlib);
    free(decoder);
}

Decoder *gzip_decoder(void) {
    Gzip *gzip = calloc(1, sizeof *gzip);
    if (!gzip || inflateInit2(&gzip->zlib, MAX_WBITS + GZIP_WRAPPER) != Z_OK) {
        free(gzip);
        return NULL;
    }
    gzip->decoder = (Decoder){.decode = decode, .close = close_gzip};
    return &gzip->decoder;
}
