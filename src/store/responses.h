/* The response table: one row for each fetched URL. */
#pragma once

#include "base/clock.h"
#include "store/db/db.h"
#include "store/schema.h"
#include "web/directives.h"
#include "web/judgement.h"

typedef struct {
    int status;
    Judgement judgement;
    Usec fetched_at;
    Usec duration;
    Span content_type;
    int64_t size; /* negative if unknown */
    UrlId redirect;
    bool noindex;
    Directives header_directives; /* those of X-Robots-Tag alone */
    uint64_t fingerprint;         /* 0 for none */
    int64_t precedence;
    uint64_t text_digest; /* 0 for none */
    Span etag;
    Span last_modified;
} StoredResponse;

void responses_write(Db *db, UrlId id, const StoredResponse *stored);

/* Removes the response, its links and what readers found in it; returns how many links it had. */
int64_t responses_forget(Db *db, UrlId id);

/* That of the whole page that is stored for a URL; 0 if there is none. */
uint64_t responses_fingerprint(Db *db, Span url);

/* A 304 says that the response still holds. */
void responses_confirm(Db *db, UrlId id, Usec now);

/* A 304 has brought another X-Robots-Tag. This can set noindex, but cannot clear it, since the page
 * itself may say noindex too. */
void responses_set_header_directives(Db *db, UrlId id, Directives directives);

/* So that the next request for it is not conditional. False if it had none. */
bool responses_drop_validators(Db *db, UrlId id);

/* Enough of a stored response to tell how far a new one departs from it. */
typedef struct {
    int status;
    Usec fetched_at;
    bool noindex;
    bool redirects_to_fetched;
    int64_t size;
    int64_t links;
    uint64_t text_digest; /* 0 if it is no page */
    uint64_t title_digest;
    uint64_t type_digest;     /* of the content type; 0 unless it is a 2xx */
    uint64_t redirect_digest; /* of the target's URL; 0 if it is no redirect */
    Directives header_directives;
} StoredOutline;

StoredOutline responses_outline(Db *db, UrlId id);

/* Whether `place`, with any query, is known as a gate: a URL that only redirects lead to, and that
 * redirects in turn, as /set-cookie?back=/a does. */
bool responses_know_gate(Db *db, Span place);

/* A hash of what a visitor would call the content: the text, title and noindex of a page, or the
 * size and ETag of any other body. `*status` is 0 if there is no response. */
uint64_t responses_digest(Db *db, UrlId id, int *status);

typedef struct {
    char *etag;
    char *last_modified;
} Validators;

/* None if the response was no 2xx. */
Validators responses_validators(Db *db, UrlId id);
void validators_clear(Validators *validators);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Validators, validators_clear)
