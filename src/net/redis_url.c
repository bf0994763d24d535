#include "net/redis_url.h"

#include "base/error.h"

#include <string.h>

enum {
    DEFAULT_PORT = 6379,
    MAX_NAME_LENGTH = 64
};

static bool is_name(const char *name)
{
    const size_t length = strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-");
    return length > 0 && length <= MAX_NAME_LENGTH && name[length] == '\0';
}

static bool check_form(GUri *uri, GError **error)
{
    if (uri && g_str_equal(g_uri_get_scheme(uri), "rediss"))
        return error_usage(error, "TLS to Redis is not supported; use redis:// through a tunnel");
    const char *host = uri ? g_uri_get_host(uri) : NULL;
    if (!host || !*host || !g_str_equal(g_uri_get_scheme(uri), "redis") || g_uri_get_query(uri) ||
        g_uri_get_fragment(uri) || g_uri_get_port(uri) == 0)
        return error_usage(error, "expected redis://[[USER]:PASSWORD@]HOST[:PORT]/NAME, with any "
                                  "of /?#@%% in the password percent-encoded");
    const char *path = g_uri_get_path(uri);
    if (path[0] != '/' || !is_name(path + 1))
        return error_usage(error,
                           "the URL must end in the crawl's name, as in redis://HOST/web: at most "
                           "%d letters, digits and ._-",
                           MAX_NAME_LENGTH);
    return true;
}

bool redis_url_parse(const char *text, RedisUrl *url, GError **error)
{
    g_autoptr(GUri) uri = g_uri_parse(text, G_URI_FLAGS_HAS_PASSWORD, NULL);
    if (!check_form(uri, error))
        return false;
    const char *user = g_uri_get_user(uri);
    const char *password = g_uri_get_password(uri);
    /* As for redis-cli, a lone word before the '@' is the password. */
    *url = (RedisUrl){
        .host = g_strdup(g_uri_get_host(uri)),
        .port = g_uri_get_port(uri) < 0 ? DEFAULT_PORT : g_uri_get_port(uri),
        .user = password && user && *user ? g_strdup(user) : NULL,
        .password = g_strdup(password ? password : user),
        .name = g_strdup(g_uri_get_path(uri) + 1),
    };
    url->shown =
        g_strdup_printf(strchr(url->host, ':') ? "[%s]:%d" : "%s:%d", url->host, url->port);
    return true;
}

void redis_url_clear(RedisUrl *url)
{
    g_free(url->host);
    g_free(url->user);
    g_free(url->password);
    g_free(url->name);
    g_free(url->shown);
    *url = (RedisUrl){0};
}
