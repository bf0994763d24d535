#include "web/content/margin.h"

#include "web/content/template.h"

/* For each box, the outermost list around it, or 0. */
static uint32_t *find_lists(const Layout *layout)
{
    uint32_t *lists = g_new0(uint32_t, layout->box_count);
    for (uint32_t i = 1; i < layout->box_count; i++) {
        const uint32_t outer = lists[layout->boxes[i].parent];
        lists[i] = !outer && tag_is(layout->boxes[i].element->tag, IS_LIST) ? i : outer;
    }
    return lists;
}

void margin_of(const Layout *layout, const bool *kept, GString *hashes)
{
    g_autofree uint32_t *lists = find_lists(layout);
    for (uint32_t i = 0, count = 1; i < layout->block_count; i += count) {
        const Block *first = &layout->blocks[i];
        const uint32_t list = lists[first->box];
        count = list ? CLAMP(layout->boxes[list].blocks, 1, layout->block_count - i) : 1;
        /* "Latest: On herons" in every sidebar must not cost that article its heading. */
        if (kept[i] || (count == 1 && first->link_size > 0))
            continue;
        const Block *last = first + count - 1;
        const Span text =
            span_slice(span_of_string(layout->text), first->start, last->start + last->size);
        const uint32_t hash = GUINT32_TO_LE(template_hash(text));
        if (hashes->len < TEMPLATE_MAX_MARGIN * sizeof hash)
            g_string_append_len(hashes, (const char *)&hash, sizeof hash);
    }
}
