#include "store/recrawl/turn.h"

#include "base/hash.h"

enum {
    LEAST_TOKEN_LENGTH = 8
};

static Turn turn_of(Span essence, const char *cause, Span detail)
{
    Turn turn = {.signature = hash_fingerprint(essence) | 1};
    g_strlcpy(turn.cause, cause, sizeof turn.cause);
    if (detail.length > 0) {
        const char *end = NULL;
        g_utf8_validate_len(detail.data, MIN(detail.length, sizeof turn.detail - 1), &end);
        memcpy(turn.detail, detail.data, (size_t)(end - detail.data));
    }
    return turn;
}

Turn turn_to_gone(int status)
{
    return turn_of(SPAN("gone"), status == 404 ? "404" : "410", (Span){0});
}

/* /login?next=/a and /login?next=/b are one target. But a site that moves for good to
 * /index.php?title=A and /index.php?title=B has not put up a notice. */
Turn turn_to_redirect(int status, const Url *target)
{
    const Span place =
        turn_is_permanent(status)
            ? target->text
            : span_slice(target->text, 0, target->origin.length + target->path.length);
    return turn_of(place, CAUSE_REDIRECT, place);
}

/* A notice may name the time ("12:03:59"), the request ("8f3a2c91d") or the page asked for. */
static bool varies_by_request(Span word, const Url *url)
{
    if (memchr(word.data, '/', word.length))
        return memmem(word.data, word.length, url->path.data, url->path.length) != NULL;
    for (size_t i = 0; word.length >= LEAST_TOKEN_LENGTH && i < word.length; i++)
        if (g_ascii_isdigit(word.data[i]))
            return true;
    return false;
}

static void append_steady_words(GString *out, Span text, const Url *url)
{
    for (Span lines = text; lines.length > 0;) {
        for (Span line = span_cut(&lines, '\n'); line.length > 0;) {
            const Span word = span_cut(&line, ' ');
            if (word.length > 0 && !varies_by_request(word, url))
                g_string_append_len(out, word.data, (gssize)word.length);
        }
    }
}

Turn turn_to_page(const Url *url, const HtmlPage *page)
{
    g_autoptr(GString) essence = g_string_new("page ");
    g_string_append_len(essence, page->title.data, (gssize)page->title.length);
    append_steady_words(essence, page->text, url);
    return turn_of(span_of_string(essence), CAUSE_SAME_PAGE, page->title);
}

Turn turn_to_stored_page(Span title, uint64_t text_digest)
{
    g_autoptr(GString) essence = g_string_new_len((const char *)&text_digest, sizeof text_digest);
    g_string_append_len(essence, title.data, (gssize)title.length);
    return turn_of(span_of_string(essence), CAUSE_SAME_PAGE, title);
}

Turn turn_to_file(const char *content_type, int64_t size)
{
    g_autofree char *essence = g_strdup_printf("%s %" G_GINT64_FORMAT, content_type, size);
    return turn_of(span_of(essence), CAUSE_SAME_PAGE, span_of(content_type));
}

bool turn_is_drastic(const StoredOutline *copy, const StoredOutline *now)
{
    return copy->title_digest != now->title_digest || turn_loses_links(copy, now) ||
           3 * ABS(now->size - copy->size) > copy->size;
}

Failing turn_as_failing(const Turn *turn, int status, Usec now)
{
    Failing failing = {.since = now, .judgement = JUDGEMENT_DOUBTED, .status = status};
    g_strlcpy(failing.cause, turn->cause, sizeof failing.cause);
    return failing;
}
