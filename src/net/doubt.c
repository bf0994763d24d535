#include "net/doubt.h"

#include <openssl/x509_vfy.h>

/* libcurl passes on OpenSSL's reason only as text. */
static const struct {
    const char *reason;
    const char *doubt;
} lax_servers[] = {
    {"unsafe legacy renegotiation",
     "the server lacks secure renegotiation (RFC 5746), which browsers do not demand"},
    {"dh key too small", "the server's Diffie-Hellman key is too small; browsers use no such key"},
    {"wrong signature type", "the server signs its handshake with an outdated algorithm"},
};

static const char *doubt_about_certificate(const Transfer *transfer)
{
    switch (transfer->verifier.refusal) {
    /* From here a missing intermediate certificate looks the same as an unknown authority. */
    case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT:
    case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY:
    case X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE:
        return "the issuer of its certificate is unknown: the server may omit an intermediate "
               "certificate, which browsers find for themselves";
    case X509_V_ERR_CERT_NOT_YET_VALID:
        return "its certificate is not valid yet: this machine's clock may be behind";
    case X509_V_ERR_CERT_HAS_EXPIRED:
        return server_clocks_say_we_are_ahead(&transfer->shared->server_clocks)
                   ? "its certificate has expired by this machine's clock, which seems to be ahead"
                   : NULL;
    default:
        return NULL;
    }
}

const char *doubt_about_handshake(const Transfer *transfer)
{
    for (size_t i = 0; i < G_N_ELEMENTS(lax_servers); i++)
        if (strstr(transfer->error_text, lax_servers[i].reason))
            return lax_servers[i].doubt;
    return doubt_about_certificate(transfer);
}

/* A status line shows a web server. Without one it may be any service, such as SSH. */
const char *doubt_about_headers(const Transfer *transfer)
{
    return transfer->headers.status != 0 ? "a header line is malformed, which browsers tolerate"
                                         : NULL;
}
