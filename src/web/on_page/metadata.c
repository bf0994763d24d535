#include "web/on_page/metadata.h"

#include "web/directives.h"
#include "web/field_syntax.h"
#include "web/fields.h"
#include "web/on_page/language_tag.h"

void metadata_read_language(Survey *survey, const Node *root)
{
    Span language = node_attribute(root, SPAN("lang"));
    if (!language.data)
        language = node_attribute(root, SPAN("xml:lang"));
    language = notes_phrase(survey, language);
    survey->facts.details.language = language;
    if (language.length > 0 && !language_tag_is_valid(language))
        notes_flaw(survey, FLAW_BAD_LANGUAGE, (Span){0}, language);
}

static void add_robots(Survey *survey, Span value)
{
    value = span_trim(value);
    if (value.length == 0 || !g_utf8_validate_len(value.data, value.length, NULL))
        return;
    if (survey->robots->len > 0)
        g_string_append(survey->robots, ", ");
    g_string_append_len(survey->robots, value.data, (gssize)value.length);
}

/* Where the content of a meta element with this name or property goes; NULL for most. */
static Span *place_for(PageDetails *details, Span name, Span property)
{
    if (span_equal_nocase(name, SPAN("description")))
        return &details->description;
    if (span_equal_nocase(name, SPAN("viewport")))
        return &details->viewport;
    if (!field_take_prefix(&property, SPAN("og:")))
        return NULL;
    if (span_equal_nocase(property, SPAN("title")))
        return &details->og_title;
    if (span_equal_nocase(property, SPAN("type")))
        return &details->og_type;
    if (span_equal_nocase(property, SPAN("image")))
        return &details->og_image;
    return span_equal_nocase(property, SPAN("url")) ? &details->og_url : NULL;
}

void metadata_read_meta(Survey *survey, const Node *meta)
{
    PageDetails *details = &survey->facts.details;
    const Span name = span_trim(node_attribute(meta, SPAN("name")));
    const Span property = span_trim(node_attribute(meta, SPAN("property")));
    const Span content = node_attribute(meta, SPAN("content"));
    if (!content.data)
        return;
    if (span_equal_nocase(name, SPAN("robots")))
        add_robots(survey, content);
    Span *place = place_for(details, name, property.data ? property : name);
    details->descriptions += place == &details->description;
    if (place && !place->data)
        *place = notes_phrase(survey, content);
}

static void add_canonical(Survey *survey, Span reference)
{
    PageDetails *details = &survey->facts.details;
    const Span url = notes_url(survey, reference);
    if (!details->canonical.data)
        details->canonical = url;
    else if (!span_equal(url, details->canonical))
        notes_flaw(survey, FLAW_OTHER_CANONICAL, reference, (Span){0});
}

static void add_hreflang(Survey *survey, Span code, Span reference)
{
    const Hreflang hreflang = {notes_phrase(survey, code), notes_url(survey, reference)};
    notes_add(survey, survey->facts.hreflangs, &hreflang);
    if (!language_tag_is_hreflang(hreflang.code))
        notes_flaw(survey, FLAW_BAD_HREFLANG, (Span){0}, hreflang.code);
    if (!survey->facts.details.edition.data && span_equal(hreflang.target, survey->url->text) &&
        !span_equal_nocase(hreflang.code, SPAN("x-default")))
        survey->facts.details.edition = hreflang.code;
}

/* A feed may have an hreflang too, and is no translation of the page. */
static bool names_a_page(const Node *link)
{
    const Span type = node_attribute(link, SPAN("type"));
    return type.length == 0 || span_contains(type, "html");
}

void metadata_read_link(Survey *survey, const Node *link)
{
    const Span href = node_attribute(link, SPAN("href"));
    if (span_trim(href).length == 0)
        return;
    const Span rel = notes_phrase(survey, node_attribute(link, SPAN("rel")));
    const Span code = node_attribute(link, SPAN("hreflang"));
    if (field_has_word(rel, SPAN("canonical"))) {
        add_canonical(survey, href);
        const bool in_head = link->parent->tag == TAG_HEAD;
        if (!in_head)
            notes_flaw(survey, FLAW_CANONICAL_IN_BODY, (Span){0}, (Span){0});
    }
    if (code.data && field_has_word(rel, SPAN("alternate")) && names_a_page(link))
        add_hreflang(survey, code, href);
}

void metadata_read_script(Survey *survey, const Node *script)
{
    Span type = node_attribute(script, SPAN("type"));
    if (!span_equal_nocase(span_trim(span_cut(&type, ';')), SPAN("application/ld+json")) ||
        !script->first_child || !script->first_child->is_text)
        return;
    const Span json = span_trim(script->first_child->text);
    if (json.length > 0)
        notes_add(survey, survey->facts.json_ld, &json);
}

static void read_header_link(const Link *link, void *survey)
{
    if (link->kind == LINK_CANONICAL)
        add_canonical(survey, link->href);
}

void metadata_read_headers(Survey *survey, const Response *response)
{
    /* A base element does not apply to a header's links. */
    survey->resolver.base = *survey->url;
    survey->resolver.charset = NULL;
    fields_links(response, read_header_link, survey);

    PageDetails *details = &survey->facts.details;
    Directives directives = {.nofollow = details->nofollow};
    size_t next = 0;
    for (Span value; (value = response_next_field(response, SPAN("x-robots-tag"), &next)).data;) {
        add_robots(survey, value);
        directives_add(&directives, value);
    }
    details->nofollow = directives.nofollow;
    if (survey->robots->len > 0)
        details->robots = notes_phrase(survey, span_of_string(survey->robots));
}
