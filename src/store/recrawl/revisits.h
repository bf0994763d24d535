/* The tables of `recrawl`. */
#pragma once

#include "base/clock.h"
#include "frontier/change_rate.h"
#include "frontier/revisit_plan.h"
#include "store/db/db.h"
#include "store/schema.h"

typedef struct {
    UrlId id;
    bool is_stored; /* as of revisits_read(), which must come before each revisits_write() */
    Usec due;       /* 0 while it is queued */
    bool hinted;
    Usec visited_at;
    int64_t visits;
    PageOutlook outlook;
    ChangeHistory history;
    int64_t failures;
    Usec failing_since;
    Usec tried_at;
} Revisit;

/* If it has no row yet, the result is false and `revisit` is that of a page visited once. */
bool revisits_read(Db *db, UrlId id, Revisit *revisit);
void revisits_write(Db *db, const Revisit *revisit);
void revisits_forget(Db *db, UrlId id);

/* USEC_NEVER if nothing is planned. */
Usec revisits_first_due(Db *db, UrlId *id);

ChangeHistory revisits_read_folder(Db *db, const char *folder);
void revisits_write_folder(Db *db, const char *folder, const ChangeHistory *history);

typedef enum {
    CHANGE_ADDED,
    CHANGE_MODIFIED,
    CHANGE_GONE,
    CHANGE_KINDS,
} ChangeKind;

const char *change_kind_name(ChangeKind kind);

/* Also drops the URL's changes from more than 30 days ago, except its first. */
void changes_add(Db *db, UrlId id, Usec at, ChangeKind kind);

bool changes_last_is_gone(Db *db, UrlId id);
void changes_withdraw_last(Db *db, UrlId id);

/* How many of each kind were seen at or after `since`, among the latest million. */
void changes_count(Db *db, Usec since, int64_t counts[CHANGE_KINDS]);

/* The plan as a whole, when it was last made. */
typedef struct {
    Usec made_at; /* 0 if there has been no recrawl */
    int64_t budget;
    int64_t pages[LAYER_COUNT];
    int64_t freshness_ppm; /* the importance-weighted share of the time that copies are current */
} RevisitSummary;

RevisitSummary revisits_read_summary(Db *db);
void revisits_write_summary(Db *db, const RevisitSummary *summary);
