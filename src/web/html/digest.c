#include "web/html/digest.h"

#include "base/hash.h"

uint64_t digest_text(const Decoder *decoder, Span text, Span title, GString *scratch)
{
    g_string_truncate(scratch, 0);
    decoder_append_text(decoder, text, scratch);
    size_t kept = 0;
    for (size_t i = 0; i < scratch->len; i++) {
        scratch->str[kept] = scratch->str[i];
        kept += (uint8_t)scratch->str[i] > ' ';
    }
    return hash_fingerprint((Span){scratch->str, kept}) + 3 * hash_fingerprint(title);
}
