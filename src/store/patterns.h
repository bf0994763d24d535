/* The trap rules' tables. */
#pragma once

#include "frontier/trap.h"
#include "store/db/db.h"

typedef struct {
    TrapRecord record;
    int64_t serial; /* grows with each pattern that comes into memory */
    bool is_stored;
    bool dirty;
    char text[];
} Pattern;

/* The pattern table, behind a cache. */
typedef struct PatternTable PatternTable;

PatternTable *patterns_open(Db *db);
void patterns_close(PatternTable *patterns);

/* Due before a commit. Patterns stay where they are until then. */
void patterns_flush(PatternTable *patterns);

/* The record is all zero for a pattern that is not stored. */
Pattern *patterns_get(PatternTable *patterns, const char *text);
int64_t patterns_last_serial(const PatternTable *patterns);

/* Its record changes before the next flush. */
void patterns_touch(PatternTable *patterns, Pattern *pattern);

/* False if the digest was there already. */
bool patterns_add_text(Db *db, uint64_t digest);

/* The patterns that had URLs cut, those with the most first. */
typedef void CutPatternFn(const char *pattern, int64_t cut, void *user);
void patterns_each_cut(Db *db, size_t limit, CutPatternFn *each, void *user);
