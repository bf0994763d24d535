/* A worker's read-only connection to the database. A transaction lasts for one request, so
 * an idle server never holds back a crawl's checkpoints. The connection itself is kept, since
 * search may have built its index in temporary tables. */
#pragma once

#include "base/clock.h"
#include "store/db/db.h"

#include <sys/stat.h>

/* Starts zeroed, but for the path. */
typedef struct {
    const char *path;
    Db *db;
    struct stat file;
    Usec crawl_started_at;
} Reader;

/* Begins a transaction on reader->db. It connects anew if the file has been replaced, or its crawl
 * started over. */
bool reader_begin(Reader *reader, GError **error);

/* Ends it. False if anything in it failed; the next request then gets a new connection. */
bool reader_end(Reader *reader, GError **error);

void reader_close(Reader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_close)
