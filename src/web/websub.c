#include "web/websub.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>

char *websub_form(const WebsubRequest *request)
{
    g_autofree char *callback = g_uri_escape_string(request->callback, NULL, false);
    g_autofree char *topic = g_uri_escape_string(request->topic, NULL, false);
    GString *form = g_string_new(NULL);
    g_string_printf(form, "hub.mode=%s&hub.callback=%s&hub.topic=%s",
                    request->lease > 0 ? "subscribe" : "unsubscribe", callback, topic);
    if (request->lease > 0)
        g_string_append_printf(form, "&hub.lease_seconds=%" G_GINT64_FORMAT,
                               request->lease / SECONDS(1));
    if (request->lease > 0 && request->secret)
        g_string_append_uri_escaped(g_string_append(form, "&hub.secret="), request->secret, NULL,
                                    false);
    return g_string_free(form, false);
}

/* NULL unless it is one that the recommendation lists. */
static const char *method_named(Span name)
{
    static const char *const methods[] = {"sha1", "sha256", "sha384", "sha512"};
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        if (span_equal_nocase(name, span_of(methods[i])))
            return methods[i];
    return NULL;
}

bool websub_is_signed(const char *signature, const char *secret, Span body)
{
    Span digits = span_of(signature);
    const char *method = method_named(span_cut(&digits, '='));
    unsigned char given[EVP_MAX_MD_SIZE];
    unsigned char expected[EVP_MAX_MD_SIZE];
    size_t given_length = 0;
    size_t expected_length = 0;
    return method && digits.data &&
           OPENSSL_hexstr2buf_ex(given, sizeof given, &given_length, digits.data, '\0') &&
           EVP_Q_mac(NULL, "HMAC", NULL, method, NULL, secret, strlen(secret),
                     (const unsigned char *)body.data, body.length, expected, sizeof expected,
                     &expected_length) &&
           given_length == expected_length && CRYPTO_memcmp(given, expected, given_length) == 0;
}
