/* One connection to Redis: hiredis on the libevent loop. It carries one command at a time, which
 * bounds its buffers, and connects by itself. A lost connection always fails one command, so the
 * caller knows when it may be talking to a server that has restarted. */
#pragma once

#include "base/span.h"
#include "net/redis_url.h"

struct event_base;

typedef enum {
    REDIS_REPLIED,
    REDIS_UNAVAILABLE, /* for now, as far as can be told. The command may or may not have run. */
    REDIS_REFUSED,     /* a wrong password, or another error that waiting does not mend */
} RedisOutcome;

typedef struct {
    RedisOutcome outcome;
    const char *problem; /* never holds the password */
    const Span *strings; /* of a string reply, or of an array of strings */
    size_t count;
} RedisResult;

/* Called once for each command, never from within redis_send(), which it must not call either. */
typedef void RedisResultFn(const RedisResult *result, void *user);

typedef struct Redis Redis;

/* Borrows `url`. Waits for the first look-up of its host; later ones do not block. `dns_server` is
 * as for net/dns.h. */
Redis *redis_new(struct event_base *base, const RedisUrl *url, const char *dns_server,
                 RedisResultFn *on_result, void *user, GError **error);

/* Abandons a running command, without a callback. */
void redis_free(Redis *redis);

/* The words are copied. The last command must have been answered. */
void redis_send(Redis *redis, const Span *words, size_t count);
