#include "format/input/text_stream.h"

#include "base/error.h"
#include "format/input/foreign.h"
#include "web/charset.h"
#include "web/inflater.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define BYTE_ORDER_MARK SPAN("\xEF\xBB\xBF")

enum {
    CHUNK = 65536,
    GZIP_ONLY = 16 + MAX_WBITS
};

/* Bytes pass from `raw` through `unpacked` to `text`. */
struct TextStream {
    char *name;
    int fd;
    bool is_file;
    bool input_ended;
    bool ended;

    GString *raw;
    bool knows_packing;
    bool gzipped;
    bool inside_member;
    z_stream zlib;

    GString *unpacked;
    const Charset *charset;

    GString *text;
    size_t at;
    bool after_carriage_return;
    int64_t lines;  /* handed out so far */
    size_t dropped; /* bytes of text before those in `text` */
    size_t max_mebibytes;
};

TextStream *text_stream_open(const char *path, size_t max_mebibytes, GError **error)
{
    const bool is_stdin = g_str_equal(path, "-");
    const int fd =
        is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    const char *name = is_stdin ? "standard input" : path;
    if (fd < 0) {
        if (strstr(path, "://"))
            error_set(error, ERROR_USAGE, "a file is wanted, not a URL: download it first");
        else
            error_set(error, ERROR_USAGE, "cannot read %s: %s", name, g_strerror(errno));
        return NULL;
    }
    struct stat file = {0};
    fstat(fd, &file);
    TextStream *stream = g_new0(TextStream, 1);
    stream->name = g_strdup(name);
    stream->fd = fd;
    stream->max_mebibytes = max_mebibytes;
    stream->is_file = S_ISREG(file.st_mode) || S_ISDIR(file.st_mode);
    stream->raw = g_string_new(NULL);
    stream->unpacked = g_string_new(NULL);
    stream->text = g_string_new(NULL);
    return stream;
}

void text_stream_free(TextStream *stream)
{
    if (stream->gzipped)
        inflateEnd(&stream->zlib);
    close(stream->fd);
    g_string_free(stream->raw, TRUE);
    g_string_free(stream->unpacked, TRUE);
    g_string_free(stream->text, TRUE);
    g_free(stream->name);
    g_free(stream);
}

/* Polls before it reads. Making the descriptor non-blocking instead would also affect the shell,
 * which shares it. */
static TextStatus read_input(TextStream *stream, GError **error)
{
    if (!stream->is_file && poll(&(struct pollfd){.fd = stream->fd, .events = POLLIN}, 1, 0) <= 0)
        return TEXT_BLOCKED;
    const size_t held = stream->raw->len;
    g_string_set_size(stream->raw, held + CHUNK);
    const ssize_t length = read(stream->fd, stream->raw->str + held, CHUNK);
    const int cause = errno;
    g_string_truncate(stream->raw, held + (size_t)MAX(length, 0));
    stream->input_ended = length == 0;
    if (length >= 0)
        return TEXT_LINE;
    if (cause == EINTR || cause == EAGAIN)
        return TEXT_BLOCKED;
    error_set(error, ERROR_USAGE, "cannot read %s: %s", stream->name, g_strerror(cause));
    return TEXT_FAILED;
}

static bool learn_packing(TextStream *stream, GError **error)
{
    const Span start = span_of_string(stream->raw);
    const char *foreign = foreign_describe(start);
    if (foreign)
        return error_usage(error, "%s is %s", stream->name, foreign);
    stream->knows_packing = true;
    stream->gzipped = inflater_is_gzip(start);
    return !stream->gzipped || inflateInit2(&stream->zlib, GZIP_ONLY) == Z_OK ||
           error_failed(error, "out of memory");
}

/* Unpacks one chunk at most, so that a bomb takes no more memory than any other list. */
static bool gunzip(TextStream *stream, GError **error)
{
    z_stream *zlib = &stream->zlib;
    const size_t held = stream->unpacked->len;
    g_string_set_size(stream->unpacked, held + CHUNK);
    zlib->next_in = (Bytef *)stream->raw->str;
    zlib->avail_in = (uInt)stream->raw->len;
    zlib->next_out = (Bytef *)stream->unpacked->str + held;
    zlib->avail_out = CHUNK;
    const int code = inflate(zlib, Z_NO_FLUSH);
    g_string_truncate(stream->unpacked, held + CHUNK - zlib->avail_out);
    g_string_erase(stream->raw, 0, (gssize)(stream->raw->len - zlib->avail_in));

    stream->inside_member = code != Z_STREAM_END;
    if (code == Z_STREAM_END)
        inflateReset(zlib);
    if (code == Z_OK || code == Z_STREAM_END || (code == Z_BUF_ERROR && !stream->input_ended))
        return true;
    return error_usage(error, "%s is a damaged or incomplete gzip file", stream->name);
}

/* How many of the bytes end on a whole UTF-16 character. */
static size_t whole_utf16(const TextStream *stream, Span bytes)
{
    const size_t length = bytes.length & ~(size_t)1;
    const bool big_endian = g_str_equal(charset_name(stream->charset), "UTF-16BE");
    const bool open_pair = length > 0 && (bytes.data[length - (big_endian ? 2 : 1)] & 0xFC) == 0xD8;
    return open_pair ? length - 2 : length;
}

static void decode(TextStream *stream)
{
    Span bytes = span_of_string(stream->unpacked);
    size_t used = 0;
    if (!stream->charset && bytes.length < BYTE_ORDER_MARK.length && !stream->ended)
        return;
    if (!stream->charset) {
        const Charset *marked = charset_from_bom(bytes, &used);
        stream->charset = marked ? marked : charset_utf8();
        used = marked ? used : 0;
        bytes = span_slice(bytes, used, bytes.length);
    }
    if (stream->charset == charset_utf8()) {
        g_string_append_len(stream->text, bytes.data, (gssize)bytes.length);
    } else {
        bytes.length = whole_utf16(stream, bytes);
        charset_decode(stream->charset, bytes, stream->text);
    }
    g_string_erase(stream->unpacked, 0, (gssize)(used + bytes.length));
}

static bool unpack(TextStream *stream, GError **error)
{
    if (!stream->knows_packing && !learn_packing(stream, error))
        return false;
    if (!stream->gzipped) {
        g_string_append_len(stream->unpacked, stream->raw->str, (gssize)stream->raw->len);
        g_string_truncate(stream->raw, 0);
    } else if ((stream->raw->len > 0 || stream->inside_member) && !gunzip(stream, error)) {
        return false;
    }
    stream->ended = stream->input_ended && stream->raw->len == 0 && !stream->inside_member;
    decode(stream);
    return true;
}

static bool check_size(const TextStream *stream, GError **error)
{
    const size_t limit = stream->max_mebibytes;
    return limit == 0 || stream->dropped + stream->text->len <= limit << 20 ||
           error_usage(error, "%s is larger than %zu MiB", stream->name, limit);
}

/* Reads more text. TEXT_LINE means that there was progress, not that a line is whole. */
static TextStatus fill(TextStream *stream, GError **error)
{
    g_string_erase(stream->text, 0, (gssize)stream->at);
    stream->dropped += stream->at;
    stream->at = 0;
    while (!stream->input_ended &&
           stream->raw->len < (stream->knows_packing ? 1 : FOREIGN_MAGIC_LENGTH)) {
        const TextStatus status = read_input(stream, error);
        if (status != TEXT_LINE)
            return status;
    }
    return unpack(stream, error) && check_size(stream, error) ? TEXT_LINE : TEXT_FAILED;
}

/* The text up to the next line ending or NUL, or else all that there is. */
static Span peek_line(TextStream *stream)
{
    const GString *text = stream->text;
    if (stream->after_carriage_return && stream->at < text->len) {
        stream->at += text->str[stream->at] == '\n';
        stream->after_carriage_return = false;
    }
    const char *start = text->str + stream->at;
    return (Span){start, strcspn(start, "\r\n")};
}

static TextStatus refuse_line(const TextStream *stream, const char *cause, GError **error)
{
    error_set(error, ERROR_USAGE, "%s", cause);
    text_stream_blame(stream, stream->lines + 1, error);
    return TEXT_FAILED;
}

/* Files that were joined have a byte order mark at each joint. */
static Span take_line(TextStream *stream, Span line)
{
    stream->after_carriage_return = line.data[line.length] == '\r';
    stream->at = MIN(stream->at + line.length + 1, stream->text->len);
    stream->lines++;
    while (span_has_prefix(line, BYTE_ORDER_MARK))
        line = span_slice(line, BYTE_ORDER_MARK.length, line.length);
    return line;
}

TextStatus text_stream_next(TextStream *stream, Span *line, GError **error)
{
    TextStatus status = TEXT_LINE;
    while (status == TEXT_LINE) {
        const Span next = peek_line(stream);
        const bool is_open = stream->at + next.length == stream->text->len;
        if (next.length > TEXT_STREAM_MAX_LINE)
            return refuse_line(stream, "the line is longer than 1 MiB", error);
        if (!is_open && next.data[next.length] == '\0')
            return refuse_line(stream, "a NUL byte is not text; save the file as UTF-8", error);
        if (!is_open || (stream->ended && next.length > 0)) {
            *line = take_line(stream, next);
            return TEXT_LINE;
        }
        status = stream->ended ? TEXT_END : fill(stream, error);
    }
    return status;
}

void text_stream_wait(const TextStream *stream)
{
    poll(&(struct pollfd){.fd = stream->fd, .events = POLLIN}, 1, -1);
}

TextStatus text_stream_await(TextStream *stream, Span *line, GError **error)
{
    TextStatus status;
    while ((status = text_stream_next(stream, line, error)) == TEXT_BLOCKED)
        text_stream_wait(stream);
    return status;
}

bool text_stream_blame(const TextStream *stream, int64_t line_number, GError **error)
{
    g_prefix_error(error, "%s, line %" PRId64 ": ", stream->name, line_number);
    return false;
}

int text_stream_fd(const TextStream *stream)
{
    return stream->fd;
}

const char *text_stream_name(const TextStream *stream)
{
    return stream->name;
}

bool text_stream_is_file(const TextStream *stream)
{
    return stream->is_file;
}
