#include "run/stream.h"

#include "base/error.h"
#include "base/log.h"
#include "format/page_line.h"
#include "store/stream.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define SLICE MILLISECONDS(10)
#define SIGNAL_GRACE SECONDS(1)

enum {
    BATCH_BYTES = 64 * 1024,
    BATCH_PAGES = 50,
    MAX_WAITING_PAGES = 100,
    FINISH_WAKE_MICROSECONDS = 100000,
};

struct Stream {
    Db *db;
    const Settings *settings;
    bool is_file;
    bool has_failed; /* to write */
    struct event *writable;

    /* Positions in the queue: printed <= batched <= committed. */
    int64_t printed;
    int64_t batched;
    int64_t committed;
    GString *batch;
    size_t sent; /* of the batch, in bytes */
};

/* The event only wakes the loop. */
static void on_writable(G_GNUC_UNUSED evutil_socket_t fd, G_GNUC_UNUSED short events,
                        G_GNUC_UNUSED void *user)
{
}

Stream *stream_new(struct event_base *base, Db *db, const Settings *settings)
{
    struct stat status;
    Stream *stream = g_new(Stream, 1);
    *stream = (Stream){
        .db = db,
        .settings = settings,
        .is_file = fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode),
        .writable = event_new(base, STDOUT_FILENO, EV_WRITE, on_writable, NULL),
        .committed = stream_queue_last(db),
        .batch = g_string_new(NULL),
    };
    stream_queue_start(db);
    return stream;
}

void stream_free(Stream *stream)
{
    event_free(stream->writable);
    g_string_free(stream->batch, TRUE);
    g_free(stream);
}

void stream_before_commit(Stream *stream)
{
    stream_queue_drop_through(stream->db, stream->printed);
    if (stream_queue_last(stream->db) == 0)
        stream->printed = stream->batched = stream->committed = 0;
}

void stream_after_commit(Stream *stream)
{
    stream->committed = stream_queue_last(stream->db);
}

static bool has_backlog(const Stream *stream)
{
    return stream->printed < stream->committed && !db_has_failed(stream->db);
}

bool stream_has_work(const Stream *stream)
{
    return has_backlog(stream) && !event_pending(stream->writable, EV_WRITE, NULL);
}

bool stream_is_behind(const Stream *stream)
{
    return stream->committed - stream->printed > MAX_WAITING_PAGES;
}

static void fill_batch(Stream *stream)
{
    GString *batch = g_string_truncate(stream->batch, 0);
    stream->sent = 0;
    const int64_t last = MIN(stream->committed, stream->batched + BATCH_PAGES);
    while (stream->batched < last && batch->len < BATCH_BYTES && !db_has_failed(stream->db)) {
        const UrlId id = stream_queue_next(stream->db, &stream->batched);
        page_line_append(batch, stream->db, stream->settings, id);
    }
}

/* Also true if the reader has gone, which the write then reports. */
static bool can_write(void)
{
    return poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, 0) > 0;
}

/* A disk may fill up in the middle of a line. The next run, with >>, would then join its first line
 * to that half, and neither could be read. */
static void remove_half_line(const Stream *stream)
{
    const char *start = stream->batch->str;
    const char *newline = memrchr(start, '\n', stream->sent);
    const off_t half = start + stream->sent - (newline ? newline + 1 : start);
    const off_t end = lseek(STDOUT_FILENO, 0, SEEK_CUR);
    struct stat status;
    const bool is_ours = half > 0 && fstat(STDOUT_FILENO, &status) == 0 && status.st_size == end;
    if (is_ours && ftruncate(STDOUT_FILENO, end - half) == 0)
        lseek(STDOUT_FILENO, end - half, SEEK_SET);
}

static bool fail_to_write(Stream *stream, int cause, GError **error)
{
    stream->has_failed = true;
    if (stream->is_file)
        remove_half_line(stream);
    return error_failed(error,
                        "cannot write to standard output: %s; the crawl is saved, and goes on "
                        "when it is run again",
                        g_strerror(cause));
}

/* A pipe that polls as writable takes PIPE_BUF bytes without blocking. O_NONBLOCK is not used,
 * because other processes may share the open file. */
static bool write_some(Stream *stream, GError **error)
{
    const size_t left = stream->batch->len - stream->sent;
    const ssize_t length = write(STDOUT_FILENO, stream->batch->str + stream->sent,
                                 stream->is_file ? left : MIN(left, PIPE_BUF));
    if (length < 0 && errno != EINTR && errno != EAGAIN)
        return fail_to_write(stream, errno, error);
    stream->sent += (size_t)MAX(length, 0);
    return true;
}

static bool advance(Stream *stream, GError **error)
{
    if (stream->printed == stream->batched)
        fill_batch(stream);
    if (!db_check(stream->db, error) || !write_some(stream, error))
        return false;
    if (stream->sent == stream->batch->len)
        stream->printed = stream->batched;
    return true;
}

bool stream_work(Stream *stream, GError **error)
{
    const Usec end = clock_now() + SLICE;
    while (stream_has_work(stream) && clock_now() < end) {
        if (!can_write())
            event_add(stream->writable, NULL);
        else if (!advance(stream, error))
            return false;
    }
    return true;
}

static bool is_out_of_patience(const StopSignals *signals)
{
    return stop_signals_caught(signals) && clock_now() > stop_signals_time(signals) + SIGNAL_GRACE;
}

/* Signals arrive through the event loop, so that is where the last wait is done. */
static void handle_events(const Stream *stream)
{
    const bool waits = has_backlog(stream) && !stream_has_work(stream);
    if (waits)
        event_add(stream->writable, &(struct timeval){.tv_usec = FINISH_WAKE_MICROSECONDS});
    event_base_loop(event_get_base(stream->writable), waits ? EVLOOP_ONCE : EVLOOP_NONBLOCK);
}

bool stream_finish(Stream *stream, const StopSignals *signals, GError **error)
{
    if (stream->has_failed)
        return false;
    stream_after_commit(stream);
    bool is_fine = true;
    while (is_fine && has_backlog(stream) && !is_out_of_patience(signals)) {
        is_fine = stream_work(stream, error);
        handle_events(stream);
    }
    if (is_fine && has_backlog(stream))
        log_warning("--stream has pages left to print; the next run begins with them");
    stream_queue_drop_through(stream->db, stream->printed);
    return is_fine && db_check(stream->db, error);
}
