/* What fetched URLs answered: the answer, label and page_text tables. */
#pragma once

#include "base/clock.h"
#include "store/db.h"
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
    size_t url_length;
    uint64_t text_digest; /* 0 for none */
    Span title;
    Span etag;
    Span last_modified;
    Span text;
} Answer;

void answers_write(Db *db, UrlId id, const Answer *answer);

/* Removes the answer with its text and links; returns how many links it had. */
int64_t answers_forget(Db *db, UrlId id);

typedef struct LabelTable LabelTable;

LabelTable *labels_open(Db *db);
void labels_close(LabelTable *labels);

/* Due before a commit. */
void labels_flush(LabelTable *labels);

/* NULL if there is no such label. */
char *labels_anchor(Db *db, LabelId id);

/* The id of a row with these words, which is added unless one is remembered. */
LabelId labels_intern(LabelTable *labels, Span anchor, Span rel);
