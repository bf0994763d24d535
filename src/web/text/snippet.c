#include "web/text/snippet.h"

#include <stdint.h>

#define ELLIPSIS "…"

/* In bytes, which keeps wide characters to about the same room on a screen as narrow ones. */
enum {
    MATCH_WIDTH = 150, /* matches count as together within this */
    LEAD = 50,
    WIDTH = 220,
    SPACE_REACH = 20 /* how far a cut moves to fall between words */
};

/* Finds every term in one pass. Bit i of a term's state says that its first i + 1 words have just
 * been read. */
typedef struct {
    const GPtrArray *terms;
    Words words;
    Word word;
    size_t count;
    size_t starts[TERM_MAX_WORDS]; /* of the latest words, in a ring */
    uint64_t states[SNIPPET_MAX_TERMS];
    guint next_term; /* the first that has yet to see `word` */
} Matcher;

static void matcher_start(Matcher *matcher, Span text, const GPtrArray *terms)
{
    *matcher = (Matcher){.terms = terms, .next_term = terms->len};
    words_start(&matcher->words, text);
}

static bool completes(const Term *term, uint64_t *state, Span key)
{
    uint64_t next = 0;
    for (uint64_t tries = *state << 1 | 1; tries; tries &= tries - 1) {
        const size_t i = (size_t)__builtin_ctzll(tries);
        if (i < term->length && term_word_matches(&term->words[i], key))
            next |= UINT64_C(1) << i;
    }
    *state = next;
    return next >> (term->length - 1);
}

static TextRange range_of_match(const Matcher *matcher, const Term *term)
{
    const bool one_character = term->words[term->length - 1].prefix;
    return (TextRange){matcher->starts[(matcher->count - term->length) % TERM_MAX_WORDS],
                       one_character ? matcher->word.first_end : matcher->word.end};
}

static bool matcher_next(Matcher *matcher, guint *index, TextRange *range)
{
    while (matcher->terms->len > 0) {
        if (matcher->next_term == matcher->terms->len) {
            if (!words_next(&matcher->words, &matcher->word))
                break;
            matcher->starts[matcher->count++ % TERM_MAX_WORDS] = matcher->word.start;
            matcher->next_term = 0;
        }
        *index = matcher->next_term++;
        const Term *term = matcher->terms->pdata[*index];
        if (completes(term, &matcher->states[*index], matcher->word.key)) {
            *range = range_of_match(matcher, term);
            return true;
        }
    }
    return false;
}

static void add_highlight(GArray *highlights, TextRange range)
{
    while (highlights->len > 0) {
        const TextRange last = g_array_index(highlights, TextRange, highlights->len - 1);
        if (last.end < range.start)
            break;
        range = (TextRange){MIN(last.start, range.start), MAX(last.end, range.end)};
        g_array_set_size(highlights, highlights->len - 1);
    }
    g_array_append_val(highlights, range);
}

Snippet snippet_whole(Span text, const GPtrArray *terms)
{
    const Snippet snippet = {
        .text = g_utf8_make_valid(text.data ? text.data : "", (gssize)text.length),
        .highlights = g_array_new(FALSE, FALSE, sizeof(TextRange)),
    };
    Matcher matcher;
    matcher_start(&matcher, span_of(snippet.text), terms);
    guint index = 0;
    for (TextRange range; matcher_next(&matcher, &index, &range);)
        add_highlight(snippet.highlights, range);
    return snippet;
}

/* Where the most different terms first stand together. */
static size_t best_start(Span text, const GPtrArray *terms)
{
    Matcher matcher;
    matcher_start(&matcher, text, terms);
    TextRange latest[SNIPPET_MAX_TERMS] = {0};
    size_t best = 0;
    guint most = 0;
    guint index = 0;
    for (TextRange range; most < terms->len && matcher_next(&matcher, &index, &range);) {
        latest[index] = range;
        size_t start = range.start;
        guint together = 0;
        for (guint i = 0; i < terms->len; i++) {
            if (i == index || (latest[i].end > 0 && latest[i].start + MATCH_WIDTH >= range.end)) {
                start = MIN(start, latest[i].start);
                together++;
            }
        }
        best = together > most ? start : best;
        most = MAX(most, together);
    }
    return best;
}

/* A place at or just before `at` where a word begins, or else a character. */
static size_t cut_near(Span text, size_t at)
{
    if (at >= text.length)
        return text.length;
    for (size_t back = 0; back <= MIN(at, SPACE_REACH); back++)
        if (back == at || g_ascii_isspace(text.data[at - back - 1]))
            return at - back;
    while (at > 0 && (text.data[at] & 0xC0) == 0x80)
        at--;
    return at;
}

/* Stored text has line breaks, tabs and indentation. A snippet is one line. */
static Snippet snippet_of_lines(Span text, const GPtrArray *terms)
{
    g_autoptr(GString) line = g_string_sized_new(text.length);
    for (size_t i = 0; i < text.length; i++) {
        if (!g_ascii_isspace(text.data[i]))
            g_string_append_c(line, text.data[i]);
        else if (i == 0 || !g_ascii_isspace(text.data[i - 1]))
            g_string_append_c(line, ' ');
    }
    return snippet_whole(span_of_string(line), terms);
}

Snippet snippet_best(Span text, const GPtrArray *terms)
{
    if (text.length <= WIDTH)
        return snippet_of_lines(text, terms);
    const size_t match = best_start(text, terms);
    const size_t start = cut_near(text, match - MIN(match, LEAD));
    const size_t end = cut_near(text, MAX(start + WIDTH, match + MATCH_WIDTH + SPACE_REACH));
    const Span piece = span_trim(span_slice(text, start, end));
    g_autofree char *line = g_strdup_printf("%s%.*s%s", start > 0 ? ELLIPSIS : "", SPAN_ARGS(piece),
                                            end < text.length ? ELLIPSIS : "");
    return snippet_of_lines(span_of(line), terms);
}

void snippet_clear(Snippet *snippet)
{
    g_clear_pointer(&snippet->text, g_free);
    g_clear_pointer(&snippet->highlights, g_array_unref);
}
