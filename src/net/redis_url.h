/* redis://[[USER]:PASSWORD@]HOST[:PORT]/NAME, where NAME is a crawl's and not a database's. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *host;
    int port;
    char *user;     /* NULL for the default one */
    char *password; /* NULL for none */
    char *name;
    char *shown; /* the host and port, for messages */
} RedisUrl;

/* The usage error never quotes the text, which may hold a password. */
bool redis_url_parse(const char *text, RedisUrl *url, GError **error);
void redis_url_clear(RedisUrl *url);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RedisUrl, redis_url_clear)
