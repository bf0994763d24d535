#include "run/descriptors.h"

#include "base/error.h"
#include "base/log.h"
#include "base/units.h"

#include <fcntl.h>
#include <sys/resource.h>

enum {
    /* Descriptors kept free for what is opened later: the database and its logs, an archive and its
     * index, libcurl's own, DNS, Redis, the certificates and temporary files. */
    LEAST_OTHER_FILES = 18,
    /* Kept free where the limit allows, for further lists and servers. */
    OTHER_FILES = 64,
    /* With the default delay, one core serves about this many hosts if each keeps its connection.
     */
    IDLE_SOCKETS = 12000,
};

static rlim_t raise_limit(rlim_t wanted)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur >= wanted)
        return wanted;
    const struct rlimit raised = {MIN(wanted, limit.rlim_max), limit.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

/* The parent process may have left any number of descriptors open. */
static size_t count_open(size_t limit)
{
    size_t count = 0;
    for (int fd = 0; (size_t)fd < limit; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

size_t descriptors_reserve(size_t connections, GError **error)
{
    const size_t wanted = connections + IDLE_SOCKETS + OTHER_FILES;
    const size_t files = raise_limit(wanted);
    const size_t open = files < wanted ? count_open(files) : 0;
    if (files <= open + LEAST_OTHER_FILES) {
        error_set(error, ERROR_FAILED,
                  "the limit of %zu open files is too low: a crawl needs at least %zu; raise it "
                  "with 'ulimit -n'",
                  files, open + LEAST_OTHER_FILES + 1);
        return 0;
    }
    const size_t unused = files - open;
    const size_t sockets = unused - CLAMP(unused / 2, LEAST_OTHER_FILES, OTHER_FILES);
    if (sockets < connections)
        log_warning("the limit of %zu open files allows %s connections, not %s; raise it with "
                    "'ulimit -n'",
                    files, units_count((int64_t)sockets).text,
                    units_count((int64_t)connections).text);
    return sockets;
}
