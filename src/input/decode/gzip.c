#include <stdlib.h>

#include <isa-l/igzip_lib.h>

#include "input/decode/decoders.h"

typedef struct {
    Decoder decoder;
    struct inflate_state state;
    /* isal_inflate would forget a header that arrives in pieces, so it is read separately. */
    struct isal_gzip_header header;
    bool in_header;
} Gzip;

static void begin_member(Gzip *gzip) {
    isal_inflate_init(&gzip->state);
    gzip->header = (struct isal_gzip_header){0};
    gzip->in_header = gzip->decoder.midway = true;
}

static int inflate_member(Gzip *gzip) {
    if (gzip->in_header) {
        int status = isal_read_gzip_header(&gzip->state, &gzip->header);
        if (status != ISAL_DECOMP_OK)
            return status;
        gzip->in_header = false;
        gzip->state.crc_flag = ISAL_GZIP_NO_HDR_VER; /* verifies the checksum and the length */
    }
    return isal_inflate(&gzip->state);
}

static bool fail_damaged(const char *name, const char *how, Error *error) {
    return FAIL(error, ASTRAY_BAD_INPUT, "%s: the gzip data is damaged (%s)", name, how);
}

static bool decode(Decoder *decoder, const char *name, Bytes *in, Bytes *out, Error *error) {
    Gzip *gzip = (Gzip *)decoder;
    if (!decoder->midway) {
        while (in->size && *in->data == 0)
            bytes_advance(in, 1); /* gzip allows padding after a member */
        if (!in->size)
            return true;
        if (*in->data != '\x1F')
            return fail_damaged(name, "something else follows it", error);
        begin_member(gzip);
    }
    struct inflate_state *state = &gzip->state;
    state->next_in = (uint8_t *)in->data;
    state->avail_in = (uint32_t)in->size;
    state->next_out = (uint8_t *)out->data;
    state->avail_out = (uint32_t)out->size;
    int status = inflate_member(gzip);
    /* After an error the counts of bytes left mean nothing. */
    if (status != ISAL_DECOMP_OK && status != ISAL_END_INPUT)
        return fail_damaged(
            name, status == ISAL_INCORRECT_CHECKSUM ? "wrong checksum" : "invalid code", error);
    bytes_advance(in, in->size - state->avail_in);
    bytes_advance(out, out->size - state->avail_out);
    decoder->midway = state->block_state != ISAL_BLOCK_FINISH;
    return true;
}

static void close_gzip(Decoder *decoder) {
    free(decoder);
}

Decoder *gzip_decoder(void) {
    Gzip *gzip = calloc(1, sizeof *gzip);
    if (!gzip)
        return NULL;
    gzip->decoder = (Decoder){.decode = decode, .close = close_gzip};
    return &gzip->decoder;
}
