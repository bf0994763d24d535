/* What fetched URLs answered: the response table. */
#pragma once

#include "base/clock.h"
#include "store/db/db.h"
#include "store/schema.h"

typedef struct {
    int status;
    Usec fetched_at;
    Usec duration;
    Span content_type;
    int64_t size; /* negative if unknown */
    UrlId redirect;
    bool noindex;
    uint64_t fingerprint; /* 0 for none */
    int64_t precedence;
    uint64_t text_digest; /* 0 for none */
    Span etag;
    Span last_modified;
} StoredResponse;

void responses_write(Db *db, UrlId id, const StoredResponse *stored);

/* Removes the response, its links and what readers found in it; returns how many links it had. */
int64_t responses_forget(Db *db, UrlId id);

/* The server says that the answer still holds. */
void responses_confirm(Db *db, UrlId id, Usec now);

/* Of what a visitor would call the content: text, title and noindex, or for a body that is no page,
 * its size and ETag. `*status` is 0 if there is no answer. */
uint64_t responses_digest(Db *db, UrlId id, int *status);

typedef struct {
    char *etag;
    char *last_modified;
} Validators;

/* None if the response was no 2xx. */
Validators responses_validators(Db *db, UrlId id);
void validators_clear(Validators *validators);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Validators, validators_clear)
