/* The numbers and keys that schema.sql stores. They are part of the file format. */
#pragma once

#include <stdint.h>

#define SCHEMA_VERSION 2
#define SCHEMA_APPLICATION_ID 0x65766372 /* "evcr" */

/* Row ids count from 1; 0 means none. */
typedef uint32_t UrlId;
typedef uint32_t HostId;
typedef uint32_t AnchorId;

/* A URL's id and an anchor's share one packed link. */
#define SCHEMA_MAX_ID ((UINT32_C(1) << 28) - 1)

typedef enum {
    STATE_QUEUED,
    STATE_FETCHED,
    STATE_FAILED,
    STATE_SKIPPED,
} UrlState;

/* The bits of url.flags. */
enum {
    URL_SITEMAP = 1 << 0,    /* the row is a sitemap to read, not a page */
    URL_SEED = 1 << 1,       /* a seed, typed or listed */
    URL_FOLLOWED = 1 << 2,   /* something other than a nofollow link or an asset leads here */
    URL_IN_SITEMAP = 1 << 3, /* a sitemap lists it */
    URL_LISTED = 1 << 4,     /* --known-urls lists it */
    URL_ASSET = 1 << 5,      /* a page uses it as an image, script or style */
    URL_VOUCHED = 1 << 6,    /* a real page or a list names it, so it is no trap */
    URL_BARE = 1 << 7,       /* a seed without a scheme: if https fails, try http */
    URL_PARKED = 1 << 8,     /* given up because its server was down: a resume tries it again */
    URL_PROBED = 1 << 9,     /* asked for by --check or as a requisite, and not as a page */
    URL_REQUISITE = 1 << 10, /* an asset that a page needs in order to be shown, unlike a feed */
    URL_REVISITED = 1 << 11, /* a redirect led back to it with a cookie, so it was asked again */
    URL_NO_HEAD = 1 << 12,   /* its server refused HEAD */
    URL_UNSAFE = 1 << 13,    /* the anchor of a link to it is a command */
    URL_DUE =
        1 << 14, /* it keeps its response or failure, but waits in the queue to be visited again */
    URL_SETTLED_ELSEWHERE = 1 << 15, /* another node of the cluster has its outcome */
    URL_GROWN = 1 << 16,   /* the page that first linked to it has the start of its path */
    URL_GUESSED = 1 << 17, /* a sitemap that nobody named and that has listed nothing: no fault */
    URL_STRAY = 1 << 24,   /* listed by a sitemap that does not speak for its host */
};

/* Keys of the meta table; all these are integers. */
#define META_REVISION "revision" /* grows whenever pages or links change */
#define META_STARTED_AT "started_at"
#define META_LINKS "links"
#define META_PAGES "pages" /* fetched and not just probed: what --max-pages counts */
#define META_SEED_PASSWORD "seed_password" /* a seed was typed with one */
#define META_LAST_START "last_start"       /* of the latest request */
#define META_BYTES "bytes"                 /* of bodies, as received */
