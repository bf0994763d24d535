/* A crawl's WARC files, their index and its pages in one file, by WACZ 1.1.1. */
#pragma once

#include "store/db/db.h"

typedef struct {
    int64_t files;
    int64_t pages;
} WaczTotals;

bool wacz_export(Db *db, const char *path, WaczTotals *totals, GError **error);
