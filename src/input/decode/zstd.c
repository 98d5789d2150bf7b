#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "input/decode/decoders.h"

typedef struct {
    Decoder decoder;
    ZSTD_DCtx *context;
} Zstd;

static bool explain(size_t status, const char *name, Error *error) {
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        return FAIL_MEMORY(error);
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
        return FAIL(error, ASTRAY_BAD_INPUT,
                    "%s: unpacking needs over 128 MB; pipe it from `zstd -dc --long=31`", name);
    return FAIL(error, ASTRAY_BAD_INPUT, "%s: the zstd data is damaged (%s)", name,
                ZSTD_getErrorName(status));
}

static bool decode(Decoder *decoder, const char *name, Bytes *in, Bytes *out, Error *error) {
    if (!decoder->midway && !in->size)
        return true;
    ZSTD_inBuffer from = {in->data, in->size, 0};
    ZSTD_outBuffer to = {out->data, out->size, 0};
    size_t status = ZSTD_decompressStream(((Zstd *)decoder)->context, &to, &from);
    bytes_advance(in, from.pos);
    bytes_advance(out, to.pos);
    decoder->midway = status != 0;
    return !ZSTD_isError(status) || explain(status, name, error);
}

static void close_zstd(Decoder *decoder) {
    ZSTD_freeDCtx(((Zstd *)decoder)->context);
    free(decoder);
}

Decoder *zstd_decoder(void) {
    Zstd *zstd = malloc(sizeof *zstd);
    ZSTD_DCtx *context = zstd ? ZSTD_createDCtx() : NULL;
    if (!context) {
        free(zstd);
        return NULL;
    }
    *zstd = (Zstd){{.decode = decode, .close = close_zstd}, context};
    return &zstd->decoder;
}
