#include "web/markdown/destinations.h"

#include "base/memo.h"
#include "web/markdown/escape.h"

Destinations destinations_new(const Url *base, const Charset *charset)
{
    return (Destinations){base, charset, g_string_new(NULL), g_string_new(NULL),
                          .kept = g_string_chunk_new(4096)};
}

void destinations_clear(Destinations *destinations)
{
    g_string_free(destinations->url, TRUE);
    g_string_free(destinations->escaped, TRUE);
    g_string_chunk_free(destinations->kept);
}

static const char *keep(Destinations *destinations, Span url)
{
    GString *escaped = g_string_truncate(destinations->escaped, 0);
    escape_destination(escaped, url);
    destinations->size += escaped->len;
    return g_string_chunk_insert_len(destinations->kept, escaped->str, (gssize)escaped->len);
}

static const char *resolve(Destinations *destinations, Span reference)
{
    Url url;
    if (!url_parse(reference, destinations->base, destinations->charset, destinations->url, &url))
        return NULL;
    Span fragment = reference;
    span_cut(&fragment, '#');
    if (fragment.length > 0)
        append_span(g_string_append_c(destinations->url, '#'), fragment);
    return keep(destinations, span_of_string(destinations->url));
}

static bool has_scheme(Span reference, Span scheme)
{
    return reference.length > scheme.length &&
           span_equal_nocase(span_slice(reference, 0, scheme.length), scheme);
}

const char *destination_of_link(Destinations *destinations, const Node *link)
{
    const Span reference = span_trim(node_attribute(link, SPAN("href")));
    if (!reference.data || reference.length > DESTINATION_MAX_REFERENCE)
        return NULL;
    const bool is_contact =
        has_scheme(reference, SPAN("mailto:")) || has_scheme(reference, SPAN("tel:"));
    const char *url = is_contact ? keep(destinations, reference) : resolve(destinations, reference);
    if (url)
        destinations->digest = memo_key((Span){url, strcspn(url, "?#")}, destinations->digest);
    return url;
}

/* An image that a script loads late has a placeholder in src, and its own URL in data-src. */
const char *destination_of_image(Destinations *destinations, const Node *image)
{
    static const char *const sources[] = {"data-src", "data-lazy-src", "src"};
    if (span_equal(node_attribute(image, SPAN("width")), SPAN("1")))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        const Span reference = span_trim(node_attribute(image, span_of(sources[i])));
        if (reference.length > 0 && reference.length <= DESTINATION_MAX_REFERENCE)
            return resolve(destinations, reference);
    }
    return NULL;
}
