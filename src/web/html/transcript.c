#include "web/html/transcript.h"

void transcript_init(Transcript *transcript)
{
    *transcript = (Transcript){
        .data = g_malloc0(BYTES_PADDING), .text = g_string_new(NULL), .prose = g_string_new(NULL)};
}

void transcript_clear(Transcript *transcript)
{
    g_free(transcript->data);
    g_string_free(transcript->text, TRUE);
    g_string_free(transcript->prose, TRUE);
}

void transcript_start_page(Transcript *transcript)
{
    transcript->length = 0;
    transcript->published = 0;
    g_string_truncate(transcript->text, 0);
    g_string_truncate(transcript->prose, 0);
}

void transcript_reserve(Transcript *transcript, size_t more)
{
    if (transcript->length + more <= transcript->capacity)
        return;
    transcript->capacity = 2 * transcript->length + more;
    transcript->data = g_realloc(transcript->data, transcript->capacity + BYTES_PADDING);
}

void transcript_append(Transcript *transcript, Span piece)
{
    if (piece.length == 0)
        return;
    transcript_reserve(transcript, piece.length + 1);
    memcpy(transcript->data + transcript->length, piece.data, piece.length);
    transcript->length += piece.length;
    transcript->data[transcript->length++] = '\0';
}

static void break_word(GString *text)
{
    if (text->len > 0 && text->str[text->len - 1] != ' ')
        g_string_append_c(text, ' ');
}

/* `words` is collapsed, but for a space at its start that `text` may not need. */
static void append_words(GString *text, Span words)
{
    if (words.length > 0 && words.data[0] == ' ') {
        break_word(text);
        words = span_slice(words, 1, words.length);
    }
    bytes_reserve(text, words.length);
    memcpy(text->str + text->len, words.data, words.length);
    text->len += words.length;
    text->str[text->len] = '\0';
}

void transcript_publish(Transcript *transcript, const Decoder *decoder, bool is_prose)
{
    const Span fresh = transcript_since(transcript, transcript->published);
    if (fresh.length == 0)
        return;
    transcript->published = transcript->length;

    GString *text = transcript->text;
    const size_t start = text->len;
    /* A space that collapses into the text's last one may still be needed in the prose. */
    if (decoder_append_words(decoder, fresh, text) || (!is_prose && text->len > start))
        break_word(transcript->prose);
    if (is_prose)
        append_words(transcript->prose, bytes_between(text->str + start, text->str + text->len));
}

void transcript_break_word(Transcript *transcript)
{
    break_word(transcript->text);
    break_word(transcript->prose);
}
