/* The path of a URL. Between segments the text always ends with a slash. */
#include "web/url_internal.h"

/* "a/b/" becomes "a/". Each byte passed is also dropped, so a whole path takes linear time. */
static inline void leave_directory(GString *text, size_t root)
{
    size_t last = text->len - 1;
    if (last == root)
        return;
    const char *slash = memrchr(text->str + root, '/', last - root);
    text->len = slash ? (size_t)(slash + 1 - text->str) : text->len;
}

/* Whether the block at `bytes` is of the commonest characters only, with no dot after a slash,
 * however spelled. None of them is escaped. Reads two bytes
 * before the block. */
static inline bool is_plain_block(const char *bytes)
{
    const Block c = load_block(bytes);
    const Block before = load_block(bytes - 1);
    const Block letter = (Block)((Block)((c | 0x20) - 'a') <= 'z' - 'a');
    const Block digit_or_mark = (Block)((Block)(c - '*') <= ':' - '*'); /* also + , - . and / */
    const Block hidden = (Block)((c == '.') & (before == '/'));
    const Block escaped_dot =
        (Block)((c == '2') & (before == '%') & (load_block(bytes - 2) == '/'));
    const Block other = (Block)((c == '_') | (c == '%'));
    return block_is_all((letter | digit_or_mark | other) & ~(hidden | escaped_dot));
}

/* Appends `segments` if they need no change, as most do. They are judged after the copy, where
 * padding can round them up to whole blocks. */
static inline bool append_if_plain(GString *text, Span segments)
{
    char *copy = text_reserve(text, segments.length + sizeof(Block));
    memcpy(copy, segments.data, segments.length);
    memset(copy + segments.length, 'a', sizeof(Block));
    for (size_t i = 0; i < segments.length; i += sizeof(Block)) {
        if (!is_plain_block(copy + i))
            return false;
    }
    text->len += segments.length;
    return true;
}

/* 1 for ".", 2 for "..", however the dots are spelled; 0 for any other segment. */
static unsigned count_dots(Span segment)
{
    unsigned dots = 0;
    for (; segment.length > 0 && dots < 2; dots++) {
        if (segment.data[0] == '.')
            segment = span_slice(segment, 1, segment.length);
        else if (span_has_prefix(segment, SPAN("%2e")) || span_has_prefix(segment, SPAN("%2E")))
            segment = span_slice(segment, 3, segment.length);
        else
            return 0;
    }
    return segment.length == 0 ? dots : 0;
}

static bool append_segment(GString *text, size_t root, Span segment, bool last)
{
    const size_t start = text->len;
    if (!url_append_escaped(text, segment, ESCAPE_PATH, NULL))
        return false;
    const unsigned dots = count_dots(text_from(text, start));
    if (dots > 0)
        text->len = start;
    else if (!last)
        text_append(text, SPAN("/"));
    if (dots == 2)
        leave_directory(text, root);
    return true;
}

static bool append_each_segment(GString *text, size_t root, Span segments)
{
    size_t start = 0;
    for (size_t i = 0; i < segments.length; i++) {
        if (!is_slash(segments.data[i]))
            continue;
        if (!append_segment(text, root, span_slice(segments, start, i), false))
            return false;
        start = i + 1;
    }
    return append_segment(text, root, span_slice(segments, start, segments.length), true);
}

bool url_append_path(GString *text, size_t root, Span segments)
{
    if (span_has_prefix(segments, SPAN("./")))
        segments = span_slice(segments, 2, segments.length);
    while (span_has_prefix(segments, SPAN("../"))) {
        leave_directory(text, root);
        segments = span_slice(segments, 3, segments.length);
    }
    return append_if_plain(text, segments) || append_each_segment(text, root, segments);
}
