/* The trap rules' tables. */
#pragma once

#include "frontier/traps/record.h"
#include "store/db/db.h"

typedef struct {
    PatternRecord record;
    bool is_stored;
    bool dirty;
    char text[];
} Pattern;

/* The pattern table, behind a cache. */
typedef struct PatternTable PatternTable;

PatternTable *patterns_open(Db *db);
void patterns_close(PatternTable *patterns);

/* Call before a commit. Pointers to patterns stay valid until then. */
void patterns_flush(PatternTable *patterns);

/* The record is all zero for a pattern that is not stored. */
Pattern *patterns_get(PatternTable *patterns, const char *text);

/* Its record changes before the next flush. */
void patterns_touch(PatternTable *patterns, Pattern *pattern);

/* For when every URL that was cut is about to be judged anew. No pattern may be cached yet. */
void patterns_forget_cuts(Db *db);

/* False if the digest was there already. */
bool patterns_add_text(Db *db, uint64_t digest);

/* The patterns that had URLs cut, those with the most first. */
typedef void CutPatternFn(const char *pattern, int64_t cut, bool is_sampled, void *user);
void patterns_each_cut(Db *db, size_t limit, CutPatternFn *each, void *user);
