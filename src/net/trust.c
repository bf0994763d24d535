#include "net/trust.h"

#include "base/error.h"

#include <errno.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdio.h>

struct Trust {
    char *file; /* either may be NULL */
    char *folder;
    X509_STORE *store; /* NULL until the first handshake: a plain crawl need not load it */
};

static bool check_file(const char *path, const char *source, GError **error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return error_usage(error, "%s: cannot read %s: %s", source, path, g_strerror(errno));
    char line[256];
    bool found = false;
    for (size_t lines = 0; !found && lines < 100000 && fgets(line, sizeof line, file); lines++)
        found = strstr(line, "-----BEGIN ") && strstr(line, "CERTIFICATE-----");
    (void)fclose(file);
    return found || error_usage(error, "%s: %s holds no certificate in PEM form", source, path);
}

static const char *variable(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

static bool read_environment(Trust *trust, GError **error)
{
    const curl_version_info_data *system = curl_version_info(CURLVERSION_NOW);
    const bool has_bundle = variable("CURL_CA_BUNDLE") != NULL;
    const char *source = has_bundle ? "CURL_CA_BUNDLE" : "SSL_CERT_FILE";
    const char *file = variable(source);
    const char *folder = has_bundle ? NULL : variable("SSL_CERT_DIR");
    trust->file = g_strdup(file ? file : system->cainfo);
    trust->folder = g_strdup(folder ? folder : system->capath);
    return !file || check_file(file, source, error);
}

Trust *trust_new(const char *ca_file, GError **error)
{
    g_autoptr(Trust) trust = g_new0(Trust, 1);
    trust->file = g_strdup(ca_file);
    const bool usable =
        ca_file ? check_file(ca_file, "--cacert", error) : read_environment(trust, error);
    return usable ? g_steal_pointer(&trust) : NULL;
}

void trust_free(Trust *trust)
{
    X509_STORE_free(trust->store);
    g_free(trust->file);
    g_free(trust->folder);
    g_free(trust);
}

/* What cannot be loaded is not trusted, so handshakes then fail. */
static X509_STORE *load_store(const Trust *trust)
{
    X509_STORE *store = X509_STORE_new();
    if (!store)
        return NULL;
    if (trust->file)
        X509_STORE_load_file(store, trust->file);
    if (trust->folder)
        X509_STORE_load_path(store, trust->folder);
    if (!trust->file && !trust->folder)
        X509_STORE_set_default_paths(store);
    ERR_clear_error();
    /* As in curl(1), a chain may end at any trusted certificate, root or not. */
    X509_STORE_set_flags(store, X509_V_FLAG_TRUSTED_FIRST | X509_V_FLAG_PARTIAL_CHAIN);
    return store;
}

static int on_chain(X509_STORE_CTX *chain, void *user)
{
    Verifier *verifier = user;
    const bool is_trusted = X509_verify_cert(chain) > 0;
    if (!is_trusted)
        verifier->refusal = X509_STORE_CTX_get_error(chain);
    return is_trusted;
}

static CURLcode on_context(CURL *handle G_GNUC_UNUSED, void *context, void *user)
{
    Verifier *verifier = user;
    Trust *trust = verifier->trust;
    SSL_CTX_set_cert_verify_callback(context, on_chain, verifier);
    if (!trust->store)
        trust->store = load_store(trust);
    return trust->store && SSL_CTX_set1_verify_cert_store(context, trust->store)
               ? CURLE_OK
               : CURLE_SSL_CACERT_BADFILE;
}

void trust_apply(Verifier *verifier, CURL *handle)
{
    curl_easy_setopt(handle, CURLOPT_CAINFO, NULL);
    curl_easy_setopt(handle, CURLOPT_CAPATH, NULL);
    curl_easy_setopt(handle, CURLOPT_PROXY_CAINFO, NULL);
    curl_easy_setopt(handle, CURLOPT_PROXY_CAPATH, NULL);
    curl_easy_setopt(handle, CURLOPT_SSL_CTX_FUNCTION, on_context);
    curl_easy_setopt(handle, CURLOPT_SSL_CTX_DATA, verifier);
}

static Usec time_of(const ASN1_TIME *time)
{
    struct tm parts;
    return ASN1_TIME_to_tm(time, &parts) ? SECONDS(timegm(&parts)) : 0;
}

CertificateTerm trust_certificate_term(CURL *handle)
{
    struct curl_tlssessioninfo *session = NULL;
    if (curl_easy_getinfo(handle, CURLINFO_TLS_SSL_PTR, &session) != CURLE_OK ||
        session->backend != CURLSSLBACKEND_OPENSSL || !session->internals)
        return (CertificateTerm){0};
    const X509 *certificate = SSL_get0_peer_certificate(session->internals);
    if (!certificate)
        return (CertificateTerm){0};
    return (CertificateTerm){time_of(X509_get0_notBefore(certificate)),
                             time_of(X509_get0_notAfter(certificate))};
}
