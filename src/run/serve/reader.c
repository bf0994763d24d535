#include "run/serve/reader.h"

#include "store/schema.h"

void reader_close(Reader *reader)
{
    g_clear_pointer(&reader->db, db_close);
}

static bool is_current(const Reader *reader, const struct stat *file)
{
    return file->st_dev == reader->file.st_dev && file->st_ino == reader->file.st_ino &&
           db_meta(reader->db, META_STARTED_AT) == reader->crawl_started_at &&
           !db_is_outdated_copy(reader->db) && db_check(reader->db, NULL);
}

bool reader_begin(Reader *reader, GError **error)
{
    struct stat file = {0};
    const bool exists = stat(reader->path, &file) == 0;
    if (reader->db && !(exists && is_current(reader, &file)))
        reader_close(reader);
    if (!reader->db)
        reader->db = db_open(reader->path, DB_READ, error);
    if (!reader->db)
        return false;
    db_begin(reader->db);
    reader->file = file;
    reader->crawl_started_at = db_meta(reader->db, META_STARTED_AT);
    return true;
}

bool reader_end(Reader *reader, GError **error)
{
    const bool succeeded = db_commit(reader->db, error);
    if (!succeeded)
        reader_close(reader);
    return succeeded;
}
