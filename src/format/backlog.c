#include "format/backlog.h"

#include "base/clock.h"
#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* All waits count, so that a reader that is slow but steady is left behind too. */
    PATIENCE_MS = 250,
    COPY_BYTES = 64 << 10,
};

struct Backlog {
    char *name;
    int stream;
    size_t max_write; /* that cannot block once poll() has said that there is room */
    Usec waited;
    int file; /* -1 until the first byte is held back */
};

static const Db *watched;
static GQueue held = G_QUEUE_INIT; /* of closed Backlogs that have a file, oldest first */

void backlogs_begin(const Db *db)
{
    watched = db;
}

/* O_NONBLOCK on `fd` itself would also affect the shell and whoever else shares it, so the stream
 * is opened anew. That fails for a socket, which then gets small writes. */
Backlog *backlog_open(int fd, const char *name)
{
    struct stat status;
    if (!watched || fstat(fd, &status) != 0 ||
        !(S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) || isatty(fd)))
        return NULL;
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    const int own = open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    const int stream = own >= 0 ? own : fcntl(fd, F_DUPFD_CLOEXEC, 0);
    if (stream < 0)
        return NULL;
    Backlog *backlog = g_new(Backlog, 1);
    *backlog = (Backlog){.name = g_strdup(name),
                         .stream = stream,
                         .max_write = own >= 0 ? SSIZE_MAX : PIPE_BUF,
                         .file = -1};
    return backlog;
}

static void backlog_free(Backlog *backlog)
{
    close(backlog->stream);
    if (backlog->file >= 0)
        close(backlog->file);
    g_free(backlog->name);
    g_free(backlog);
}

/* Removes from `bytes` what one write() takes of them. */
static bool write_some(int fd, Span *bytes, size_t most)
{
    const ssize_t written = write(fd, bytes->data, MIN(bytes->length, most));
    if (written > 0)
        *bytes = span_slice(*bytes, (size_t)written, bytes->length);
    return written >= 0 || errno == EAGAIN || errno == EINTR;
}

static bool pass_some_on(Backlog *backlog, Span *bytes)
{
    const Usec start = clock_now();
    const int ready =
        poll(&(struct pollfd){.fd = backlog->stream, .events = POLLOUT}, 1, PATIENCE_MS);
    backlog->waited += clock_now() - start;
    return ready <= 0 || write_some(backlog->stream, bytes, backlog->max_write);
}

/* Once one output is held back, a reader of both may wait for its end before it reads the next. */
static bool should_hold(const Backlog *backlog)
{
    return backlog->waited >= MILLISECONDS(PATIENCE_MS) &&
           (held.length > 0 || db_has_other_writer(watched));
}

static bool begin_holding(Backlog *backlog)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "evcrawl-XXXXXX", NULL);
    backlog->file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    return backlog->file >= 0 && unlink(path) == 0;
}

bool backlog_is_holding(const Backlog *backlog)
{
    return backlog->file >= 0;
}

/* Without a temporary file, all that is left is to wait for the reader. */
bool backlog_write(Backlog *backlog, Span bytes)
{
    bool is_fine = true;
    while (bytes.length > 0 && is_fine) {
        if (!backlog_is_holding(backlog) && should_hold(backlog) && !begin_holding(backlog))
            backlog->waited = 0;
        is_fine = backlog_is_holding(backlog) ? write_some(backlog->file, &bytes, SSIZE_MAX)
                                              : pass_some_on(backlog, &bytes);
    }
    return is_fine;
}

void backlog_close(Backlog *backlog)
{
    if (backlog_is_holding(backlog))
        g_queue_push_tail(&held, backlog);
    else
        backlog_free(backlog);
}

static bool pass_all_on(Backlog *backlog)
{
    g_autofree char *buffer = g_malloc(COPY_BYTES);
    for (off_t offset = 0;;) {
        const ssize_t length = pread(backlog->file, buffer, COPY_BYTES, offset);
        if (length <= 0)
            return length == 0;
        offset += length;
        for (Span rest = {buffer, (size_t)length}; rest.length > 0;)
            if (!pass_some_on(backlog, &rest))
                return false;
    }
}

bool backlogs_end(GError **error)
{
    watched = NULL;
    bool is_fine = true;
    for (Backlog *backlog; (backlog = g_queue_pop_head(&held));) {
        if (is_fine && !pass_all_on(backlog))
            is_fine = error_failed(error, "cannot write %s: %s", backlog->name, g_strerror(errno));
        backlog_free(backlog);
    }
    return is_fine;
}
