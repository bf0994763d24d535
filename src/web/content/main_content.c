#include "web/content/main_content.h"

#include "web/content/choice.h"
#include "web/content/kept_nodes.h"
#include "web/content/margin.h"
#include "web/content/model.h"

static bool *find_blocks(const Layout *layout, Span title)
{
    if (layout->block_count == 0 || layout->block_count > CONTENT_MAX_JUDGED_BLOCKS)
        return choose_blocks_by_markup(layout);
    g_autofree float *chances = model_judge(layout, title);
    return choose_blocks(layout, chances);
}

MarkdownResult main_content(const HtmlPage *page, const Url *base, Pieces *pieces, GString *margin)
{
    g_auto(Layout) layout = layout_of(page->document);
    g_autofree bool *kept = find_blocks(&layout, page->title);
    margin_of(&layout, kept, margin);
    mark_kept_nodes(&layout, kept);
    const MarkdownSource source = {page->document->root, layout.marks, base, page->charset};
    return markdown_write(&source, pieces);
}

static bool is_language_tag(Span tag)
{
    if (tag.length == 0 || tag.length > CONTENT_MAX_LANGUAGE)
        return false;
    for (size_t i = 0; i < tag.length; i++)
        if (!g_ascii_isalnum(tag.data[i]) && tag.data[i] != '-' && tag.data[i] != '_')
            return false;
    return true;
}

Span main_content_language(const Document *document, Span content_language)
{
    const Span stated[] = {node_attribute(document->root, SPAN("lang")),
                           node_attribute(document->root, SPAN("xml:lang")), content_language};
    for (size_t i = 0; i < G_N_ELEMENTS(stated); i++)
        if (is_language_tag(span_trim(stated[i])))
            return span_trim(stated[i]);
    return (Span){0};
}
