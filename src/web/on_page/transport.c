#include "web/on_page/transport.h"

#include "web/field_syntax.h"
#include "web/html/srcset.h"

/* Browsers trust this machine's own names and addresses even over http. */
static bool is_secure(const Url *url)
{
    const Span host = url->host;
    return url->https || span_equal(host, SPAN("localhost")) ||
           span_has_suffix(host, SPAN(".localhost")) || span_equal(host, SPAN("[::1]")) ||
           (span_has_prefix(host, SPAN("127.")) && g_ascii_isdigit(host.data[host.length - 1]));
}

static void note_if_insecure(Survey *survey, FlawKind kind, const Node *element, Span reference)
{
    Span rest = span_trim(reference);
    const bool may_be_http = rest.length > 0 && (!survey->resolver.base.https ||
                                                 field_take_prefix(&rest, SPAN("http:")));
    Url url;
    if (may_be_http && !survey->facts.is_cut &&
        url_resolver_resolve(&survey->resolver, reference, &url) && !is_secure(&url))
        notes_flaw(survey, kind, reference, element->name);
}

static void read_sources(Survey *survey, const Node *element)
{
    const Span sources[] = {SPAN("src"), SPAN("poster"), SPAN("data")};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        note_if_insecure(survey, FLAW_MIXED_CONTENT, element, node_attribute(element, sources[i]));
    Span set = node_attribute(element, SPAN("srcset"));
    for (Span url; set.length > 0 && (url = srcset_next(&set)).data;)
        note_if_insecure(survey, FLAW_MIXED_CONTENT, element, url);
}

static bool is_loaded(Survey *survey, const Node *link)
{
    const Span rel = notes_phrase(survey, node_attribute(link, SPAN("rel")));
    return field_has_word(rel, SPAN("stylesheet")) || field_has_word(rel, SPAN("icon")) ||
           field_has_word(rel, SPAN("preload")) || field_has_word(rel, SPAN("modulepreload"));
}

static void read_on_https(Survey *survey, const Node *element)
{
    switch (element->tag) {
    case TAG_AUDIO:
    case TAG_EMBED:
    case TAG_FRAME:
    case TAG_IFRAME:
    case TAG_IMG:
    case TAG_OBJECT:
    case TAG_SCRIPT:
    case TAG_SOURCE:
    case TAG_TRACK:
    case TAG_VIDEO:
        read_sources(survey, element);
        break;
    case TAG_LINK:
        if (is_loaded(survey, element))
            note_if_insecure(survey, FLAW_MIXED_CONTENT, element,
                             node_attribute(element, SPAN("href")));
        break;
    case TAG_FORM:
    case TAG_BUTTON:
    case TAG_INPUT:
        note_if_insecure(survey, FLAW_INSECURE_FORM, element,
                         node_attribute(element, element->tag == TAG_FORM ? SPAN("action")
                                                                          : SPAN("formaction")));
        break;
    default:
        break;
    }
}

void transport_read(Survey *survey, const Node *element)
{
    if (survey->url->https)
        read_on_https(survey, element);
    else if (element->tag == TAG_INPUT && !is_secure(survey->url) &&
             span_equal_nocase(node_attribute(element, SPAN("type")), SPAN("password")))
        notes_flaw(survey, FLAW_INSECURE_PASSWORD, (Span){0}, (Span){0});
}
