/* The rules on a page's headings, images, links and text. */
#include "store/audit/rule.h"

/* clang-format off */
const AuditRule audit_markup_rules[] = {
    {
        .name = "h1-missing",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Pages without an h1",
        .advice = "Screen readers and search engines look for a main heading. Give each page one.",
        .query = "SELECT url, NULL, NULL FROM listable_page WHERE h1s = 0",
    },
    {
        .name = "alt-missing",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Images without alt text",
        .advice = "A screen reader spells out the file name instead. Describe each image, or give "
                  "a decorative one an empty alt.",
        .query = "SELECT url, target, detail FROM flaw WHERE kind = $FLAW_NO_ALT",
    },
    {
        .name = "empty-anchor",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Links without text",
        .advice = "Nothing says where these lead. Give each text, an image with alt text, or an "
                  "aria-label.",
        .query = "SELECT url, target, detail FROM flaw WHERE kind = $FLAW_EMPTY_LINK",
    },
    {
        .name = "lang-missing",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Pages that do not state their language",
        .advice = "Screen readers, hyphenation and translation must guess. Add lang to the html "
                  "element.",
        .query = "SELECT url, NULL, NULL FROM whole_page WHERE coalesce(language, '') = ''",
    },
    {
        .name = "lang-invalid",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Languages that are no language tag",
        .advice = "Write a code of ISO 639, and any region after a hyphen, as in en or pt-BR.",
        .query = "SELECT url, target, '\"' || detail || '\"' FROM flaw WHERE kind ="
                 " $FLAW_BAD_LANGUAGE",
    },
    {
        .name = "viewport-missing",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Pages without a viewport",
        .advice = "Phones show these as a shrunken desktop page. Add a meta element named "
                  "viewport, with width=device-width.",
        .query = "SELECT url, NULL, NULL FROM whole_page WHERE coalesce(viewport, '') = ''",
    },
    {
        .name = "doctype-missing",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Pages in quirks mode",
        .advice = "With no doctype or an obsolete one, browsers lay these out by old rules. Begin "
                  "each with the doctype of HTML5.",
        .query = "SELECT url, NULL, NULL FROM whole_page WHERE quirks",
    },
    {
        .name = "h1-several",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Pages with several h1",
        .advice = "One main heading makes the outline clear. Make the others h2.",
        .query = "SELECT url, NULL, h1s || ' headings' FROM listable_page WHERE h1s > 1",
    },
    {
        .name = "heading-skipped",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Headings that skip a level",
        .advice = "Those who move by headings will think that they missed one. Go down one level "
                  "at a time.",
        .query = "SELECT (SELECT url FROM url WHERE id = h.id), NULL, 'h' || p.level || ' to h'"
                 " || h.level FROM page_heading h CROSS JOIN page_heading p ON p.id = h.id AND"
                 " p.ordinal = h.ordinal - 1 WHERE h.level > 2 AND h.level > p.level + 1",
    },
    {
        .name = "heading-empty",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Headings without text",
        .advice = "A screen reader announces these and then says nothing. Fill or remove each.",
        .query = "SELECT url, target, detail FROM flaw WHERE kind = $FLAW_EMPTY_HEADING AND id"
                 " NOT IN (SELECT id FROM cut_page)",
    },
    {
        .name = "image-size-missing",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Images without width and height",
        .advice = "Unless a style reserves their room, the page jumps as these load. Give both "
                  "attributes.",
        .query = "SELECT url, src, NULL FROM images WHERE src LIKE 'http%' AND (width IS NULL OR"
                 " height IS NULL)",
    },
    {
        .name = "thin-content",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Pages of under 100 words",
        .advice = "There is little here for a visitor or a search engine. Add to each, merge it "
                  "with another, or mark it noindex.",
        /* Chinese and Japanese have few spaces, so the text must be short in bytes too. */
        .query = "SELECT url, NULL, words || ' words' FROM listable_page WHERE words < 100 AND"
                 " text_bytes < 1000",
    },
    {0},
};
/* clang-format on */
