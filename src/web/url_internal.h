/* What the files of the URL module share. Each part of a URL is appended to the text so far. */
#pragma once

#include "web/url.h"

#define HTTP_PORT 80
#define HTTPS_PORT 443

/* The appenders below are GString's without the call, and leave the text unterminated. */

/* Makes room for `extra` more bytes and a NUL, and returns where they go. */
static inline char *text_reserve(GString *text, size_t extra)
{
    const size_t length = text->len;
    if (G_UNLIKELY(length + extra >= text->allocated_len)) {
        g_string_set_size(text, length + extra);
        text->len = length;
    }
    return text->str + length;
}

static inline void text_append(GString *text, Span more)
{
    memcpy(text_reserve(text, more.length), more.data, more.length);
    text->len += more.length;
}

static inline Span text_from(const GString *text, size_t start)
{
    return (Span){text->str + start, text->len - start};
}

static inline bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

static inline Span skip_slashes(Span text)
{
    while (text.length > 0 && is_slash(text.data[0]))
        text = span_slice(text, 1, text.length);
    return text;
}

/* The standard ignores these anywhere in a URL. */
static inline bool is_tab_or_newline(char c)
{
    return c == '\t' || c == '\n' || c == '\r';
}

typedef uint8_t Block __attribute__((vector_size(16)));

static inline Block load_block(const char *bytes)
{
    Block block;
    memcpy(&block, bytes, sizeof block);
    return block;
}

/* Whether a comparison held for every byte. */
static inline bool block_is_all(Block verdicts)
{
    uint64_t halves[2];
    memcpy(halves, &verdicts, sizeof halves);
    return (halves[0] & halves[1]) == UINT64_MAX;
}

/* url.c */

/* The scheme that `text` starts with, without its colon; absent if there is none. */
Span url_scheme(Span text);

/* url_authority.c */

typedef struct {
    Span userinfo; /* absent without an '@' */
    Span host;
    Span port; /* absent without a ':' */
    size_t length;
} Authority;

/* Splits the start of what follows a scheme's slashes. Nothing is validated. */
Authority url_split_authority(Span text);

/* Empty digits leave `port` as it is. */
bool url_parse_port(Span digits, uint16_t *port);

/* Moves the authority from the start of `rest` to `text`. Reads url->https; sets url->port and the
 * length of url->host. */
bool url_append_authority(GString *text, Span *rest, Url *url);

/* url_ip.c */

/* By the URL Standard, a host that ends in a number is an IPv4 address or is invalid. */
bool url_host_ends_in_number(Span host);

/* `host` may point into the spare room of `text`. */
bool url_append_ipv4(GString *text, Span host);
bool url_append_ipv6(GString *text, Span bracketed);

/* url_idna.c */

/* Appends the ASCII form of a name that has other characters. `name` may point into the spare room
 * of `text`. */
bool url_append_idna(GString *text, Span name);

/* url_escape.c */

typedef enum {
    ESCAPE_PATH = 1,
    ESCAPE_QUERY = 2,
} EscapeSet;

/* Percent-encodes. False at a tab or newline. */
bool url_append_escaped(GString *text, Span utf8, EscapeSet set, const Charset *charset);

/* Percent-decodes. A '%' that starts no escape stands for itself. */
void url_append_unescaped(GString *text, Span escaped);

/* url_path.c */

/* Resolves `segments` against the directory that `text` ends with, whose path starts at index
 * `root`. False at a tab or newline. */
bool url_append_path(GString *text, size_t root, Span segments);
