#include "store/db_draft.h"

#include "base/draft.h"
#include "base/error.h"

#include <errno.h>
#include <unistd.h>

/* A draft needs no journal: it is thrown away unless it is whole, and synced before it is used. */
static bool fill_draft(const char *path, const DbDraft *plan, GError **error)
{
    g_autoptr(Db) db = db_open(path, DB_CREATE, error);
    if (!db)
        return false;
    db_script(db, "PRAGMA journal_mode = OFF");
    if (!plan->fill(db, plan->user, error))
        return false;
    db_script(db, "PRAGMA journal_mode = WAL");
    return db_check(db, error);
}

static bool cannot_write(const char *path, GError **error)
{
    return error_failed(error, "cannot write %s: %s", path, g_strerror(errno));
}

static bool publish(Draft *draft, int fd, const char *path, const DbDraft *plan, GError **error)
{
    if (fsync(fd) != 0)
        return cannot_write(path, error);
    if (!plan->check(path, error))
        return false;
    db_remove_orphaned_logs(path);
    return draft_publish(draft) || cannot_write(path, error);
}

bool db_draft_write(const char *path, const DbDraft *plan, GError **error)
{
    if (!plan->check(path, error))
        return false;
    int fd = -1;
    Draft *draft = draft_open(path, &fd);
    if (!draft)
        return cannot_write(path, error);
    const bool filled = fill_draft(draft_path(draft), plan, error);
    if (error && *error && g_str_has_prefix((*error)->message, draft_path(draft)))
        g_prefix_error(error, "cannot write %s by way of ", path);
    const bool done = filled && publish(draft, fd, path, plan, error);
    close(fd);
    draft_free(draft);
    return done;
}
