#include "format/warc/digest.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdint.h>

/* libcrypto's SHA-1 uses the processor's instructions for it, which GLib's does not. */
struct WarcHasher {
    EVP_MD *sha1;
    EVP_MD_CTX *context;
};

WarcHasher *warc_hasher_new(void)
{
    WarcHasher *hasher = g_new(WarcHasher, 1);
    *hasher = (WarcHasher){EVP_MD_fetch(NULL, "SHA1", NULL), EVP_MD_CTX_new()};
    return hasher;
}

void warc_hasher_free(WarcHasher *hasher)
{
    EVP_MD_CTX_free(hasher->context);
    EVP_MD_free(hasher->sha1);
    g_free(hasher);
}

/* Base 32 by RFC 4648. The 160 bits of a SHA-1 make exactly 32 letters, so there is no padding. */
static WarcDigest spell(const uint8_t bytes[SHA_DIGEST_LENGTH])
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
    WarcDigest digest = {"sha1:"};
    char *next = digest.text + strlen(digest.text);
    uint32_t bits = 0;
    unsigned count = 0;
    for (size_t i = 0; i < SHA_DIGEST_LENGTH; i++) {
        bits = bits << 8 | bytes[i];
        for (count += 8; count >= 5; count -= 5)
            *next++ = letters[bits >> (count - 5) & 31];
    }
    return digest;
}

WarcDigest warc_digest(WarcHasher *hasher, Span first, Span second)
{
    uint8_t bytes[SHA_DIGEST_LENGTH] = {0};
    if (!EVP_DigestInit_ex2(hasher->context, hasher->sha1, NULL) ||
        !EVP_DigestUpdate(hasher->context, first.data, first.length) ||
        !EVP_DigestUpdate(hasher->context, second.data, second.length) ||
        !EVP_DigestFinal_ex(hasher->context, bytes, NULL))
        g_error("libcrypto cannot compute SHA-1");
    return spell(bytes);
}
