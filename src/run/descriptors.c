#include "run/descriptors.h"

#include "base/log.h"
#include "base/units.h"

#include <sys/resource.h>

enum {
    /* For the database, the resolver, the loop and the lists. */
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

size_t descriptors_reserve(size_t connections)
{
    const size_t files = raise_limit(connections + IDLE_SOCKETS + OTHER_FILES);
    const size_t sockets = files - MIN(OTHER_FILES, files / 2);
    if (sockets < connections)
        log_warning("the limit of %zu open files allows %s connections, not %s; raise it with "
                    "'ulimit -n'",
                    files, units_count((int64_t)sockets).text,
                    units_count((int64_t)connections).text);
    return sockets;
}
