#include "format/edges/line_file.h"

#include "base/error.h"

#include <errno.h>
#include <unistd.h>
#include <zlib.h>

#define READ_SIZE (1 << 17)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct LineFile {
    gzFile stream;
    Span unread; /* within `buffer` */
    bool started;
    bool ended;
    char buffer[LINE_FILE_MAX_LENGTH + READ_SIZE];
};

LineFile *line_file_open(const char *path, GError **error)
{
    gzFile stream = g_str_equal(path, "-") ? gzdopen(dup(STDIN_FILENO), "r") : gzopen(path, "re");
    if (!stream) {
        error_set(error, ERROR_USAGE, "cannot open %s: %s", path, g_strerror(errno));
        return NULL;
    }
    gzbuffer(stream, READ_SIZE / 2);
    LineFile *file = g_new0(LineFile, 1);
    file->stream = stream;
    file->unread.data = file->buffer;
    return file;
}

void line_file_close(LineFile *file)
{
    gzclose(file->stream);
    g_free(file);
}

static bool read_more(LineFile *file, GError **error)
{
    memmove(file->buffer, file->unread.data, file->unread.length);
    const int length = gzread(file->stream, file->buffer + file->unread.length, READ_SIZE);
    file->unread = (Span){file->buffer, file->unread.length + (size_t)MAX(length, 0)};
    file->ended = length <= 0;

    int status = Z_OK;
    if (file->ended)
        gzerror(file->stream, &status);
    if (status == Z_ERRNO)
        return error_usage(error, "cannot be read: %s", g_strerror(errno));
    if (status != Z_OK)
        return error_usage(error, "the gzip data is %s",
                           status == Z_BUF_ERROR ? "cut short" : "damaged");
    return true;
}

bool line_file_next(LineFile *file, Span *line, GError **error)
{
    const char *end = NULL;
    while (!(end = memchr(file->unread.data, '\n', file->unread.length)) && !file->ended &&
           file->unread.length <= LINE_FILE_MAX_LENGTH)
        if (!read_more(file, error))
            return false;
    if (file->unread.length == 0)
        return false;

    *line =
        span_slice(file->unread, 0, end ? (size_t)(end - file->unread.data) : file->unread.length);
    if (line->length > LINE_FILE_MAX_LENGTH)
        return error_usage(error, "the line is longer than 1 MiB");
    file->unread = span_slice(file->unread, line->length + (end != NULL), file->unread.length);
    if (line->length > 0 && line->data[line->length - 1] == '\r')
        line->length--;
    if (!file->started && span_has_prefix(*line, SPAN(BYTE_ORDER_MARK)))
        *line = span_slice(*line, strlen(BYTE_ORDER_MARK), line->length);
    file->started = true;
    return true;
}
