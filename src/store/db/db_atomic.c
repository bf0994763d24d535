#include "store/db/db_atomic.h"

#include "base/atomic_file.h"
#include "base/error.h"
#include "store/db/db_file.h"

#include <errno.h>
#include <unistd.h>

static bool fill_temporary(const AtomicFile *atomic, const char *path, const DbFill *plan,
                           GError **error)
{
    g_autoptr(Db) db = db_open_temporary(atomic_file_path(atomic), path, error);
    if (!db || !plan->fill(db, plan->user, error))
        return false;
    db_script(db, "PRAGMA journal_mode = WAL");
    return db_check(db, error);
}

static bool cannot_write(const char *path, GError **error)
{
    return error_failed(error, "cannot write %s: %s", path, g_strerror(errno));
}

static bool publish(AtomicFile *atomic, const char *path, const DbFill *plan, GError **error)
{
    if (fsync(atomic_file_descriptor(atomic)) != 0)
        return cannot_write(path, error);
    if (!plan->check(path, error))
        return false;
    db_file_remove_logs(path);
    return atomic_file_publish(atomic) || cannot_write(path, error);
}

bool db_atomic_write(const char *path, const DbFill *plan, GError **error)
{
    if (!plan->check(path, error))
        return false;
    g_autoptr(AtomicFile) atomic = atomic_file_open(path);
    if (!atomic)
        return cannot_write(path, error);
    return fill_temporary(atomic, path, plan, error) && publish(atomic, path, plan, error);
}
