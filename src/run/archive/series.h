/* Keeps an archive's files in step with the database, through any crash.
 *
 * - Before a run touches a file, it commits that it is running, and an id for the files it begins.
 * - Records reach the disk before the commit that counts them, in which their pages become fetched.
 * - So after a crash, the current file is cut to its committed length, and later files that bear
 *   the run's id are removed. Their pages are still queued.
 * - That is done only for the database that wrote last, not for a copy of it: see marker.h.
 * - A file that is not as the database remembers it is left alone, and the next number is used. */
#pragma once

#include "format/warc/file.h"
#include "store/warc.h"

typedef struct {
    Db *db;
    WarcEncoder *encoder;
    char *first;
    WarcId run;

    WarcFile *file;
    int64_t number;
    WarcId warcinfo;
    int64_t safe_length; /* of `file`: as much of it as a commit may have counted */
    bool index_is_stale;
    int64_t committed_number; /* with the next, the state last given to the database */
    int64_t committed_length;
    bool has_ended;
} Series;

/* Mends what a crashed run left. Outside a transaction, as are the next two. */
bool series_recover(Db *db, GError **error);

/* Whether a series can be begun under this name or, in `db`, continued. `db` may be NULL. */
bool series_check_name(Db *db, const char *first, GError **error);

/* Borrows `encoder`. */
Series *series_open(Db *db, const char *first, WarcEncoder *encoder, GError **error);

/* Drops the records that were not saved. */
void series_close(Series *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Series, series_close)

/* Completes the current file and its index, and begins the next. */
bool series_rotate(Series *series, GError **error);

/* To call just before each commit. The run's `last` also writes the index. */
bool series_save(Series *series, bool last, GError **error);
