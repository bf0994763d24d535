/* The authorities that certificates are verified against, in one store for all connections. Left to
 * itself, libcurl loads them again for each connection whenever a folder of them is set. */
#pragma once

#include "web/exchange.h"

#include <curl/curl.h>
#include <glib.h>

typedef struct Trust Trust;

/* `ca_file` is trusted alone. Without it CURL_CA_BUNDLE, SSL_CERT_FILE and SSL_CERT_DIR count as
 * they do for curl(1), and then the system's. A file without certificates is a usage error. */
Trust *trust_new(const char *ca_file, GError **error);
void trust_free(Trust *trust);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trust, trust_free)

/* One handle's use of the store. Behind an HTTPS proxy libcurl 7.88 does not say why a certificate
 * was refused, so that is recorded here. */
typedef struct {
    Trust *trust;
    int refusal; /* OpenSSL's X509_V_ERR_ code, or 0. The owner clears it between transfers. */
} Verifier;

/* The handle and its connections borrow `verifier`, for servers and for an HTTPS proxy. */
void trust_apply(Verifier *verifier, CURL *handle);

/* Of the handle's server; all zero if it is not known. Only for a callback of libcurl, while the
 * handle has its connection. */
CertificateTerm trust_certificate_term(CURL *handle);
