#include "store/db/db_draft.h"

#include "base/draft.h"
#include "base/error.h"
#include "store/db/db_file.h"

#include <errno.h>
#include <unistd.h>

static bool fill_draft(const Draft *draft, const char *path, const DbDraft *plan, GError **error)
{
    g_autoptr(Db) db = db_open_draft(draft_path(draft), path, error);
    if (!db || !plan->fill(db, plan->user, error))
        return false;
    db_script(db, "PRAGMA journal_mode = WAL");
    return db_check(db, error);
}

static bool cannot_write(const char *path, GError **error)
{
    return error_failed(error, "cannot write %s: %s", path, g_strerror(errno));
}

static bool publish(Draft *draft, const char *path, const DbDraft *plan, GError **error)
{
    if (fsync(draft_descriptor(draft)) != 0)
        return cannot_write(path, error);
    if (!plan->check(path, error))
        return false;
    db_file_remove_logs(path);
    return draft_publish(draft) || cannot_write(path, error);
}

bool db_draft_write(const char *path, const DbDraft *plan, GError **error)
{
    if (!plan->check(path, error))
        return false;
    g_autoptr(Draft) draft = draft_open(path);
    if (!draft)
        return cannot_write(path, error);
    return fill_draft(draft, path, plan, error) && publish(draft, path, plan, error);
}
