#include "format/output.h"

#include "base/atomic_file.h"
#include "base/decimal.h"
#include "base/error.h"
#include "base/log.h"
#include "format/backlog.h"
#include "store/db/db_file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
    BUFFER_SIZE = 128 << 10
};

struct OutputSink {
    char *name; /* for messages */
    int fd;     /* ours to close; -1 once finished */
    gzFile gzip;
    AtomicFile *atomic;
    Backlog *backlog;
    bool terminal;
    int failure; /* the errno of the first write that failed */
    char *buffer;
};

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Never call this for the open database: closing a second descriptor of it would drop SQLite's
 * locks. */
static bool is_sqlite_file(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic] = {0};
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    const ssize_t length = read(fd, start, sizeof start);
    close(fd);
    return length == sizeof start && memcmp(start, magic, sizeof magic) == 0;
}

static bool holds_a_database(const char *path, const struct stat *file, const char *database)
{
    return S_ISREG(file->st_mode) &&
           (db_file_owns(database, file) || (path && is_sqlite_file(path)));
}

/* Names such as /dev/stdout mean the stream as the shell opened it, perhaps for appending. */
static int standard_stream(const struct stat *file)
{
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        struct stat stream;
        if (fstat(fd, &stream) == 0 && same_file(file, &stream))
            return fd;
    }
    return -1;
}

/* `file` is NULL if there is none yet. Sets errno on failure. */
static int open_descriptor(OutputSink *sink, const char *path, const struct stat *file)
{
    const int stream = !path ? STDOUT_FILENO : file ? standard_stream(file) : -1;
    if (stream >= 0)
        return fcntl(stream, F_DUPFD_CLOEXEC, 0);
    if (file && !S_ISREG(file->st_mode))
        return open(path, O_WRONLY | O_CLOEXEC);
    sink->atomic = atomic_file_open(path);
    return sink->atomic ? fcntl(atomic_file_descriptor(sink->atomic), F_DUPFD_CLOEXEC, 0) : -1;
}

static bool report(const OutputSink *sink, int cause, GError **error)
{
    return error_failed(error, "cannot write %s: %s", sink->name, g_strerror(cause));
}

static bool open_sink(OutputSink *sink, const char *path, const char *database, GError **error)
{
    struct stat file;
    const bool exists = (path ? stat(path, &file) : fstat(STDOUT_FILENO, &file)) == 0;
    if (!exists && errno != ENOENT)
        return report(sink, errno, error);
    if (exists && holds_a_database(path, &file, database))
        return error_usage(error, "%s is a database, or part of one; name another file with -o",
                           sink->name);
    sink->fd = open_descriptor(sink, path, exists ? &file : NULL);
    if (sink->fd < 0)
        return report(sink, errno, error);
    sink->terminal = isatty(sink->fd);
    if (!path || !output_is_gzip_name(path)) {
        sink->backlog = backlog_open(sink->fd, sink->name);
        return true;
    }
    /* zlib closes the descriptor that it is given, and ours must still be synced after that. */
    sink->gzip = gzdopen(fcntl(sink->fd, F_DUPFD_CLOEXEC, 0), "wb");
    return sink->gzip || report(sink, errno, error);
}

bool output_is_gzip_name(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && g_ascii_strcasecmp(extension, ".gz") == 0;
}

Output *output_open(const char *path, const char *database, GError **error)
{
    if (path && path[0] == '\0') {
        error_set(error, ERROR_USAGE, "the name of the output file is empty");
        return NULL;
    }
    if (g_strcmp0(path, "-") == 0)
        path = NULL;
    OutputSink *sink = g_new0(OutputSink, 1);
    sink->name = g_strdup(path ? path : "standard output");
    sink->fd = -1;
    sink->buffer = g_malloc(BUFFER_SIZE);

    g_autoptr(Output) output = g_new(Output, 1);
    *output = (Output){sink->buffer, sink->buffer + BUFFER_SIZE, sink};
    return open_sink(sink, path, database, error) ? g_steal_pointer(&output) : NULL;
}

static void note_failure(OutputSink *sink)
{
    if (sink->failure == 0)
        sink->failure = errno != 0 ? errno : EIO;
}

static void write_through_backlog(OutputSink *sink, Span bytes)
{
    if (sink->failure != 0 || backlog_write(sink->backlog, bytes))
        return;
    note_failure(sink);
    if (backlog_is_holding(sink->backlog)) {
        g_free(sink->name);
        sink->name = g_strdup_printf("a temporary file in %s", g_get_tmp_dir());
    }
}

static void write_plain(OutputSink *sink, Span bytes)
{
    if (sink->backlog) {
        write_through_backlog(sink, bytes);
        return;
    }
    while (bytes.length > 0 && sink->failure == 0) {
        const ssize_t written = write(sink->fd, bytes.data, bytes.length);
        if (written >= 0)
            bytes = span_slice(bytes, (size_t)written, bytes.length);
        else if (errno == EAGAIN) /* whoever shares the pipe has made it non-blocking */
            poll(&(struct pollfd){.fd = sink->fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            note_failure(sink);
    }
}

/* Control characters in crawled text could drive a terminal. A flush never splits a character,
 * since it comes between two writes. */
static void write_to_terminal(OutputSink *sink, Span bytes)
{
    g_autofree char *valid = g_utf8_make_valid(bytes.data, (gssize)bytes.length);
    g_autoptr(GString) shown = g_string_sized_new(bytes.length);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        g_string_append_unichar(shown, g_unichar_iscntrl(c) && c != '\n' && c != '\t' ? '?' : c);
    }
    log_progress_end();
    write_plain(sink, span_of_string(shown));
}

static void write_to_sink(OutputSink *sink, Span bytes)
{
    if (sink->terminal)
        write_to_terminal(sink, bytes);
    else if (!sink->gzip)
        write_plain(sink, bytes);
    else if (sink->failure == 0 && gzfwrite(bytes.data, 1, bytes.length, sink->gzip) < bytes.length)
        note_failure(sink);
}

static void flush(Output *output)
{
    OutputSink *sink = output->sink;
    write_to_sink(sink, (Span){sink->buffer, (size_t)(output->next - sink->buffer)});
    output->next = sink->buffer;
}

void output_write_through(Output *output, Span bytes)
{
    flush(output);
    if (bytes.length < BUFFER_SIZE)
        output->next = mempcpy(output->next, bytes.data, bytes.length);
    else
        write_to_sink(output->sink, bytes);
}

void output_integer(Output *output, int64_t number)
{
    DecimalBuffer buffer;
    output_write(output, decimal_of(number, &buffer));
}

void output_printf(Output *output, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    output_text(output, text);
}

bool output_finish(Output *output, GError **error)
{
    OutputSink *sink = output->sink;
    if (sink->fd >= 0) {
        flush(output);
        g_clear_pointer(&sink->backlog, backlog_close);
        if (sink->gzip && gzclose(g_steal_pointer(&sink->gzip)) != Z_OK)
            note_failure(sink);
        if (sink->atomic && fsync(sink->fd) != 0)
            note_failure(sink);
        if (close(sink->fd) != 0)
            note_failure(sink);
        sink->fd = -1;
        /* A result of many files should not hold a buffer for each. */
        g_clear_pointer(&sink->buffer, g_free);
        output->next = output->end = NULL;
    }
    return sink->failure == 0 || report(sink, sink->failure, error);
}

bool output_commit(Output *output, GError **error)
{
    if (!output_finish(output, error))
        return false;
    const OutputSink *sink = output->sink;
    return !sink->atomic || atomic_file_publish(sink->atomic) || report(sink, errno, error);
}

void output_free(Output *output)
{
    OutputSink *sink = output->sink;
    if (sink->gzip)
        gzclose(sink->gzip);
    if (sink->fd >= 0)
        close(sink->fd);
    g_clear_pointer(&sink->backlog, backlog_close);
    g_clear_pointer(&sink->atomic, atomic_file_free);
    g_free(sink->buffer);
    g_free(sink->name);
    g_free(sink);
    g_free(output);
}

bool output_failed(const Output *output)
{
    return output->sink->failure != 0;
}

bool output_is_file(const Output *output)
{
    return output->sink->atomic != NULL;
}

bool output_same_place(const Output *a, const Output *b)
{
    if (a->sink->atomic && b->sink->atomic)
        return atomic_file_same_target(a->sink->atomic, b->sink->atomic);
    struct stat first;
    struct stat second;
    return fstat(a->sink->fd, &first) == 0 && fstat(b->sink->fd, &second) == 0 &&
           same_file(&first, &second) && !S_ISCHR(first.st_mode);
}
