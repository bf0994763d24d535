/* The trap rules' tables. */
#pragma once

#include "frontier/trap.h"
#include "store/db.h"

/* All zero for a pattern that is not stored. */
TrapRecord patterns_read(Db *db, const char *pattern);
void patterns_write(Db *db, const char *pattern, const TrapRecord *record);

/* False if the digest was there already. */
bool patterns_add_text(Db *db, uint64_t digest);

/* The patterns that had URLs cut, those with the most first. */
typedef void CutPatternFn(const char *pattern, int64_t cut, void *user);
void patterns_each_cut(Db *db, size_t limit, CutPatternFn *each, void *user);
