#include "web/markdown/paragraph.h"

#include "web/markdown/escape.h"

#define BYTE_ORDER_MARK SPAN("\xEF\xBB\xBF")

/* A stretch of Paragraph.words in one style. A line break is a run of its own. */
typedef struct {
    size_t start;
    size_t end;
    Style style;
    const char *image; /* its source; the words are then its description */
} Run;

struct Paragraph {
    GString *words;
    GArray *runs;
};

typedef struct {
    ParagraphPlace place;
    GString *markdown;
    GString *text;
    size_t markdown_start;
    size_t text_start;
    size_t line;      /* where the current one starts in `markdown` */
    const char *link; /* that is open */
    /* White space waits here until words follow, so that none is left inside marks or at an end. */
    char markdown_gap;
    char text_gap;
} Output;

Paragraph *paragraph_new(void)
{
    Paragraph *paragraph = g_new(Paragraph, 1);
    *paragraph = (Paragraph){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(Run))};
    return paragraph;
}

void paragraph_free(Paragraph *paragraph)
{
    g_string_free(paragraph->words, TRUE);
    g_array_unref(paragraph->runs);
    g_free(paragraph);
}

static Run *last_run(const Paragraph *paragraph)
{
    const GArray *runs = paragraph->runs;
    return runs->len > 0 ? &g_array_index(runs, Run, runs->len - 1) : NULL;
}

/* Control characters and no-break spaces count as white space. A byte order mark is dropped, since
 * a renderer would drop it at the start. */
static void append_collapsed(GString *words, Span text, bool after_space)
{
    const size_t start = words->len;
    g_string_set_size(words, start + text.length);
    char *out = words->str + start;
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char c = (unsigned char)text.data[i];
        if (c == 0xEF && span_has_prefix(span_slice(text, i, text.length), BYTE_ORDER_MARK)) {
            i += BYTE_ORDER_MARK.length - 1;
            continue;
        }
        bool is_space = c <= ' ' || c == 0x7F;
        if (c == 0xC2 && i + 1 < text.length && (unsigned char)text.data[i + 1] <= 0xA0) {
            is_space = true;
            i++;
        }
        *out = is_space ? ' ' : (char)c;
        out += !(is_space & after_space);
        after_space = is_space;
    }
    g_string_truncate(words, (size_t)(out - words->str));
}

bool paragraph_ends_in_line_break(const Paragraph *paragraph)
{
    const Run *last = last_run(paragraph);
    return last && !last->image && paragraph->words->str[last->end - 1] == '\n';
}

void paragraph_add_text(Paragraph *paragraph, Span text, Style style)
{
    GString *words = paragraph->words;
    Run *last = last_run(paragraph);
    const size_t start = words->len;
    append_collapsed(words, text,
                     !last || (!last->image && g_ascii_isspace(words->str[start - 1])));
    if (words->len == start)
        return;
    if (style.flags & STYLE_CODE)
        style.flags = STYLE_CODE;
    if (last && !last->image && !paragraph_ends_in_line_break(paragraph) &&
        last->style.flags == style.flags && last->style.link == style.link)
        last->end = words->len;
    else
        g_array_append_val(paragraph->runs, ((Run){start, words->len, style, NULL}));
}

void paragraph_add_image(Paragraph *paragraph, Span description, const char *source, Style style)
{
    const size_t start = paragraph->words->len;
    append_collapsed(paragraph->words, description, true);
    g_array_append_val(paragraph->runs, ((Run){start, paragraph->words->len, style, source}));
}

void paragraph_add_line_break(Paragraph *paragraph)
{
    const size_t start = paragraph->words->len;
    g_string_append_c(paragraph->words, '\n');
    g_array_append_val(paragraph->runs, ((Run){.start = start, .end = start + 1}));
}

static void note_gap(Output *output, char c)
{
    if (c == '\n' || (c == ' ' && !output->markdown_gap))
        output->markdown_gap = c;
    if (c == '\n' || (c == ' ' && !output->text_gap))
        output->text_gap = c;
}

static void close_link(Output *output)
{
    if (output->link)
        g_string_append_c(g_string_append(g_string_append(output->markdown, "]("), output->link),
                          ')');
    output->link = NULL;
}

static char last_char(const Output *output)
{
    const GString *markdown = output->markdown;
    return markdown->len > output->line ? markdown->str[markdown->len - 1] : ' ';
}

/* Writes what stands between the last words and the next. */
static void lead_in(Output *output, const char *link)
{
    GString *markdown = output->markdown;
    if (link != output->link)
        close_link(output);
    if (output->markdown_gap && markdown->len > output->markdown_start) {
        g_string_append(markdown, output->markdown_gap == '\n' ? "\\\n" : " ");
        output->line = output->markdown_gap == '\n' ? markdown->len : output->line;
    }
    output->markdown_gap = '\0';
    if (link && !output->link) {
        if (last_char(output) == '!') /* it would make an image of the link */
            g_string_insert_c(markdown, (gssize)markdown->len - 1, '\\');
        g_string_append_c(markdown, '[');
        output->link = link;
    }
}

/* Whether asterisks between these two count as a mark. Those of "**Note:**text" do not. */
static bool can_delimit(const char *inside, char outside)
{
    const gunichar c = g_utf8_get_char(inside);
    const bool is_at_edge = (unsigned char)outside < 0x80 && !g_ascii_isalnum(outside);
    return g_unichar_isalnum(c) || (is_at_edge && !g_unichar_isspace(c));
}

/* How many asterisks go on each side. Emphasis that cannot be marked safely is left out. */
static size_t count_asterisks(const Output *output, Span words, unsigned flags, char after)
{
    const size_t count = (flags & STYLE_STRONG ? 2 : 0) + (flags & STYLE_EMPHASIS ? 1 : 0);
    const char before = last_char(output);
    const bool is_safe = count > 0 && before != '*' && can_delimit(words.data, before) &&
                         can_delimit(g_utf8_prev_char(words.data + words.length), after);
    return is_safe ? count : 0;
}

static void put_words(Output *output, Span words, unsigned flags, char after)
{
    if (output->text_gap && output->text->len > output->text_start)
        g_string_append_c(output->text, output->text_gap);
    output->text_gap = '\0';
    append_span(output->text, words);
    if (flags & STYLE_CODE && escape_can_be_code(words, output->link)) {
        escape_code(output->markdown, words, output->place);
        return;
    }
    const size_t asterisks = count_asterisks(output, words, flags, after);
    append_repeated(output->markdown, '*', asterisks);
    escape_text(output->markdown, output->line, words, output->place);
    append_repeated(output->markdown, '*', asterisks);
}

static void put_image(Output *output, Span description, const char *source)
{
    g_string_append(output->markdown, "![");
    escape_text(output->markdown, output->markdown->len, description, PLACE_PARAGRAPH);
    g_string_append_c(g_string_append(g_string_append(output->markdown, "]("), source), ')');
}

/* The character that will follow `words`, or one of the same kind. */
static char char_after(const Paragraph *paragraph, guint run, Span words)
{
    const GArray *runs = paragraph->runs;
    const bool image_follows = run + 1 < runs->len && g_array_index(runs, Run, run + 1).image;
    return image_follows ? '!' : words.data[words.length];
}

static void put_run(Output *output, const Paragraph *paragraph, guint index)
{
    const Run *run = &g_array_index(paragraph->runs, Run, index);
    const Span all = span_slice(span_of_string(paragraph->words), run->start, run->end);
    const Span words = span_trim(all);
    if (run->image) {
        lead_in(output, run->style.link);
        put_image(output, words, run->image);
        return;
    }
    note_gap(output, all.data[0]);
    if (words.length > 0) {
        lead_in(output, run->style.link);
        put_words(output, words, run->style.flags, char_after(paragraph, index, words));
    }
    note_gap(output, all.data[all.length - 1]);
}

void paragraph_take(Paragraph *paragraph, ParagraphPlace place, GString *markdown, GString *text)
{
    if (paragraph->runs->len == 0)
        return;
    Output output = {place, markdown, text, markdown->len, text->len, .line = markdown->len};
    for (guint i = 0; i < paragraph->runs->len; i++)
        put_run(&output, paragraph, i);
    close_link(&output);
    g_string_truncate(paragraph->words, 0);
    g_array_set_size(paragraph->runs, 0);
}
