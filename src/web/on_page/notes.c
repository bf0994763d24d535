#include "web/on_page/notes.h"

#include "web/field_syntax.h"
#include "web/html/html.h"

static char *copy(Survey *survey, Span text)
{
    survey->bytes += text.length;
    return g_string_chunk_insert_len(survey->strings, text.data, (gssize)text.length);
}

static Span cut_to_phrase(Span text)
{
    if (text.length <= HTML_MAX_PHRASE)
        return text;
    text.length = HTML_MAX_PHRASE;
    while (text.length > 0 && (text.data[text.length] & 0xC0) == 0x80)
        text.length--;
    return span_trim(text);
}

Span notes_phrase(Survey *survey, Span text)
{
    if (!text.data)
        return text;
    text = cut_to_phrase(span_trim(text));
    char *kept = copy(survey, text);
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!g_ascii_isspace(text.data[i]))
            kept[length++] = text.data[i];
        else if (!g_ascii_isspace(text.data[i + 1])) /* the last byte is no space */
            kept[length++] = ' ';
    }
    return (Span){kept, length};
}

Span notes_url(Survey *survey, Span reference)
{
    if (!reference.data)
        return reference;
    Span rest = span_trim(reference);
    if (field_take_prefix(&rest, SPAN("data:")))
        return notes_phrase(survey, span_cut(&reference, ','));
    Url url;
    if (!url_resolver_resolve(&survey->resolver, reference, &url))
        return notes_phrase(survey, reference);
    return (Span){copy(survey, url.text), url.text.length};
}

void notes_add(Survey *survey, GArray *list, const void *row)
{
    survey->facts.is_cut |= ++survey->rows > SURVEY_MAX_ROWS || survey->bytes > SURVEY_MAX_BYTES;
    if (!survey->facts.is_cut)
        g_array_append_vals(list, row, 1);
}

void notes_flaw(Survey *survey, FlawKind kind, Span reference, Span detail)
{
    if (!survey->facts.is_cut)
        notes_add(survey, survey->facts.flaws, &(Flaw){kind, notes_url(survey, reference), detail});
}
