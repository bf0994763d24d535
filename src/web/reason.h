/* Why a URL was not fetched, got no response or was cut short. The names are stored and public. */
#pragma once

#include "base/span.h"

typedef enum {
    REASON_NONE,

    /* Left out by a rule. */
    REASON_SCOPE,
    REASON_EXCLUDE,
    REASON_UNSAFE,
    REASON_NOFOLLOW,
    REASON_DEPTH,
    REASON_ROBOTS,
    REASON_TRAP,
    REASON_SAMPLED,
    REASON_RESOURCE,
    REASON_BUDGET,
    REASON_PRIVATE,
    REASON_REDIRECTS,
    REASON_LONG_URL,
    REASON_ELSEWHERE,
    REASON_UNLINKED,

    /* No answer, or no whole one. */
    REASON_DNS,
    REASON_CONNECT,
    REASON_TLS,
    REASON_TIMEOUT,
    REASON_RESET,
    REASON_PROTOCOL,
    REASON_HEADERS,
    REASON_PROXY,

    /* A response, with a reservation. */
    REASON_TRUNCATED,
    REASON_CODING,
    REASON_PARSER,
    REASON_RENDER,
    REASON_THROTTLED,
    REASON_CHALLENGE,

    /* A host set aside. */
    REASON_CRAWL_DELAY,
    REASON_ERRORS,

    REASON_COUNT
} Reason;

/* Left out by the trap rules. */
static inline bool reason_is_trap(Reason reason)
{
    return reason == REASON_TRAP || reason == REASON_SAMPLED;
}

static inline bool reason_is_failure(Reason reason)
{
    return reason >= REASON_DNS && reason <= REASON_PROXY;
}

/* NULL for REASON_NONE. */
const char *reason_name(Reason reason);

/* A phrase for people, to follow the name. */
const char *reason_meaning(Reason reason);

/* REASON_NONE for an absent or unknown name. */
Reason reason_named(Span name);
