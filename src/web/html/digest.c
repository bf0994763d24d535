#include "web/html/digest.h"

#include "base/hash.h"
#include "web/html/avx2.h"
#include "web/html/html.h"

#include "base/xxh3.h"

/* Text is taken this much at a time, so that what is kept of it is hashed from the cache. */
#define PORTION 4096
/* A vector, or what a reference stands for, may be written past a portion. */
#define OVERSHOOT 128

typedef struct {
    XXH3_state_t state;
    char *out;
    char kept[2 * PORTION + OVERSHOOT];
} Digest;

static inline char *keep_ink(char *out, char byte)
{
    *out = byte;
    return out + ((uint8_t)byte > ' ');
}

/* Each squeeze copies the bytes above the space. If `undecoded`, it stops at an '&' or a byte that
 * is not ASCII. It returns where it stopped. */

static const char *squeeze_narrow(Digest *digest, const char *at, const char *end, bool undecoded)
{
    char *out = digest->out;
    for (; at < end && !(undecoded && (*at == '&' || (*at & 0x80))); at++)
        out = keep_ink(out, *at);
    digest->out = out;
    return at;
}

#ifdef AVX2_FUNCTION
/* For each choice among eight bytes, the shuffle that moves the chosen ones to the front. */
static uint64_t shuffles[256];

static void list_shuffles(void)
{
    for (unsigned choice = 1; choice < G_N_ELEMENTS(shuffles); choice++)
        shuffles[choice] = shuffles[choice & (choice - 1)] << 8 | lowest_bit(choice);
}

AVX2_FUNCTION static inline char *keep_chosen(char *out, const char *at, uint8_t choice)
{
    const __m128i bytes = _mm_loadl_epi64((const __m128i *)at);
    const __m128i shuffle = _mm_loadl_epi64((const __m128i *)&shuffles[choice]);
    _mm_storel_epi64((__m128i *)out, _mm_shuffle_epi8(bytes, shuffle));
    return out + __builtin_popcount(choice);
}

AVX2_FUNCTION static const char *squeeze_wide(Digest *digest, const char *at, const char *end,
                                              bool undecoded)
{
    const uint64_t stoppable = undecoded ? UINT32_MAX : 0;
    char *out = digest->out;
    uint64_t stops = 0;
    for (; !stops; at += 32) {
        const __m256i bytes = avx2_load(at);
        stops = avx2_bits(bytes | avx2_equal(bytes, '&')) & stoppable;
        if (end - at <= 32)
            stops |= UINT64_C(1) << (end - at);
        const uint64_t before_stop = ~stops & (stops - 1);
        const uint64_t ink =
            (~avx2_bits(avx2_below(bytes, ' ' + 1)) | avx2_bits(bytes)) & before_stop;
#pragma GCC unroll 4
        for (unsigned i = 0; i < 32; i += 8)
            out = keep_chosen(out, at + i, (uint8_t)(ink >> i));
    }
    digest->out = out;
    return at - 32 + lowest_bit(stops);
}
#endif

static void flush(Digest *digest)
{
    XXH3_64bits_update(&digest->state, digest->kept, (size_t)(digest->out - digest->kept));
    digest->out = digest->kept;
}

/* Takes at most a portion. */
static inline const char *squeeze(Digest *digest, const char *at, const char *end, bool undecoded)
{
    if (digest->out - digest->kept >= PORTION)
        flush(digest);
    end = end - at > PORTION ? at + PORTION : end;
#ifdef AVX2_FUNCTION
    if (avx2_usable())
        return squeeze_wide(digest, at, end, undecoded);
#endif
    return squeeze_narrow(digest, at, end, undecoded);
}

static void add_decoded(Digest *digest, Span utf8)
{
    const char *end = utf8.data + utf8.length;
    for (const char *at = utf8.data; at < end;)
        at = squeeze(digest, at, end, false);
}

static void add_undecoded(Digest *digest, const Decoder *decoder, Span text, GString *scratch)
{
    const char *end = text.data + text.length;
    for (const char *at = text.data; (at = squeeze(digest, at, end, true)) < end;) {
        if (*at == '&') {
            const Span characters = references_read(decoder->references, &at, end, false);
            char *out = digest->out;
            for (size_t i = 0; i < characters.length; i++)
                out = keep_ink(out, characters.data[i]);
            digest->out = out;
        } else if (*at & 0x80) {
            const Span piece = bytes_between(at, decoder_end_of_non_ascii(at, end));
            charset_decode(decoder->charset, piece, g_string_truncate(scratch, 0));
            add_decoded(digest, bytes_padded(scratch));
            at += piece.length;
        }
    }
}

uint64_t digest_text(const Decoder *decoder, Span text, GString *scratch)
{
#ifdef AVX2_FUNCTION
    if (shuffles[UINT8_MAX] == 0)
        list_shuffles();
#endif
    Digest digest;
    XXH3_INITSTATE(&digest.state);
    XXH3_64bits_reset(&digest.state);
    digest.out = digest.kept;
    if (decoder->references)
        add_undecoded(&digest, decoder, text, scratch);
    else
        add_decoded(&digest, text);
    flush(&digest);
    return XXH3_64bits_digest(&digest.state);
}

uint64_t html_text_digest(uint64_t body_digest, Span title)
{
    const uint64_t parts[] = {GUINT64_TO_LE(body_digest), GUINT64_TO_LE(hash_fingerprint(title))};
    return hash_fingerprint((Span){(const char *)parts, sizeof parts});
}
