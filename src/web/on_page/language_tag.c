#include "web/on_page/language_tag.h"

#include <unicode/uloc.h>

#define MAX_SUBTAG 8

static bool is_subtag(Span subtag)
{
    for (size_t i = 0; i < subtag.length; i++)
        if (!g_ascii_isalnum(subtag.data[i]))
            return false;
    return subtag.length > 0 && subtag.length <= MAX_SUBTAG;
}

/* ICU knows only some of the thousands of three-letter codes, so any of those passes. */
static bool is_language(Span code)
{
    if (code.length == 2)
        return *uloc_getISO3Language((char[]){code.data[0], code.data[1], '\0'}) != '\0';
    return code.length == 3 || span_equal_nocase(code, SPAN("x"));
}

static bool is_country(Span code)
{
    return *uloc_getISO3Country((char[]){'e', 'n', '_', code.data[0], code.data[1], '\0'}) != '\0';
}

bool language_tag_is_valid(Span tag)
{
    const Span language = span_cut(&tag, '-');
    while (tag.data)
        if (!is_subtag(span_cut(&tag, '-')))
            return false;
    return is_subtag(language) && is_language(language);
}

bool language_tag_is_hreflang(Span tag)
{
    if (span_equal_nocase(tag, SPAN("x-default")))
        return true;
    if (!language_tag_is_valid(tag) || span_cut(&tag, '-').length == 1)
        return false;
    Span region = span_cut(&tag, '-');
    if (region.length == 4) /* a script, as in "zh-Hant-TW" */
        region = span_cut(&tag, '-');
    return region.length != 2 || is_country(region);
}
