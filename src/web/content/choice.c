#include "web/content/choice.h"

#define IN_MARGIN (IN_NAV | IN_FOOTER | IN_ASIDE | IN_DIALOG | IN_HIDDEN)
#define IN_PLAIN_TEXT                                                                              \
    (IN_PARAGRAPH | IN_HEADING | IN_LIST | IN_DEFINITIONS | IN_CODE_BLOCK | IN_TABLE | IN_QUOTE)
#define BOUND_STEPS 4
/* A box counts as content if this share of its text is. */
#define SOLID_SHARE 0.8F

/* The chance above which a block is worth keeping. For the best expected F1 that is half of that
 * F1, so a page on which the model is unsure of everything still gives its likeliest blocks. */
static float find_bound(const Layout *layout, const float *chances)
{
    float bound = 0;
    for (int step = 0; step < BOUND_STEPS; step++) {
        float expected = 0, found = 0, kept = 0;
        for (uint32_t i = 0; i < layout->block_count; i++) {
            const float size = (float)layout->blocks[i].size;
            expected += size * chances[i];
            found += chances[i] >= bound ? size * chances[i] : 0;
            kept += chances[i] >= bound ? size : 0;
        }
        bound = found / (kept + expected);
    }
    return bound;
}

/* Hidden text stays out, unless it is most of the content: some pages hide all until a script has
 * run. */
static void drop_hidden(const Layout *layout, bool *kept)
{
    size_t hidden = 0, all = 0;
    for (uint32_t i = 0; i < layout->block_count; i++) {
        const size_t size = kept[i] ? layout->blocks[i].size : 0;
        all += size;
        hidden += layout_surroundings(layout, i) & IN_HIDDEN ? size : 0;
    }
    for (uint32_t i = 0; i < layout->block_count && 10 * hidden < 8 * all; i++)
        kept[i] &= !(layout_surroundings(layout, i) & IN_HIDDEN);
}

/* For each box, the size of its blocks that `counts`. */
static float *size_by_box(const Layout *layout, const bool *counts)
{
    float *sizes = g_new0(float, layout->box_count);
    for (uint32_t i = 0; i < layout->block_count; i++)
        sizes[layout->blocks[i].box] += counts[i] ? (float)layout->blocks[i].size : 0;
    layout_sum_outwards(layout, sizes);
    return sizes;
}

/* A footnote or an example is part of a document even if it stands in an aside. */
static bool is_plain_text(unsigned around)
{
    if (around & (IN_CODE_BLOCK | IN_NOTE))
        around &= ~(unsigned)IN_ASIDE;
    return around & IN_PLAIN_TEXT && !(around & (IN_MARGIN | IN_FORM | IN_CONTROL));
}

static bool is_document(const Box *box, float kept_size, float plain_size)
{
    return box->surroundings & (IN_MAIN | IN_ARTICLE) && kept_size >= 0.25F * (float)box->size &&
           plain_size >= 0.97F * (float)box->size && box->images <= box->blocks / 50;
}

/* A manual's page is kept whole. The model would leave holes in it, where a list of links or the
 * hundredth function looks unlike an article. Such a page is known by a main element that is
 * largely content, has few images, and has next to no text outside paragraphs, lists, code and
 * tables. */
static void keep_whole_documents(const Layout *layout, bool *kept)
{
    g_autofree bool *is_plain = g_new(bool, layout->block_count);
    for (uint32_t i = 0; i < layout->block_count; i++)
        is_plain[i] = is_plain_text(layout_surroundings(layout, i));
    g_autofree float *kept_size = size_by_box(layout, kept);
    g_autofree float *plain_size = size_by_box(layout, is_plain);
    g_autofree bool *in_document = g_new0(bool, layout->box_count);
    for (uint32_t i = 1; i < layout->box_count; i++) {
        const Box *box = &layout->boxes[i];
        in_document[i] =
            in_document[box->parent] ||
            (2 * kept_size[i] >= kept_size[0] && is_document(box, kept_size[i], plain_size[i]));
    }
    for (uint32_t i = 0; i < layout->block_count; i++)
        kept[i] |= is_plain[i] && in_document[layout->blocks[i].box];
}

/* For each box, whether it or one around it is nearly all content. */
static bool *find_solid_boxes(const Layout *layout, const bool *kept)
{
    g_autofree float *kept_size = size_by_box(layout, kept);
    bool *solid = g_new0(bool, layout->box_count);
    for (uint32_t i = 0; i < layout->box_count; i++) {
        const Box *box = &layout->boxes[i];
        solid[i] = solid[box->parent] || kept_size[i] >= SOLID_SHARE * (float)box->size;
    }
    return solid;
}

/* The model weighs words, so it cares little for a heading or a line of code. A reader does. */
static void keep_structure(const Layout *layout, bool *kept)
{
    g_autofree bool *solid = find_solid_boxes(layout, kept);
    for (uint32_t i = layout->block_count; i-- > 0;) {
        const unsigned around = layout_surroundings(layout, i);
        const Box *box = &layout->boxes[layout->blocks[i].box];
        const bool is_structure = around & (IN_CODE_BLOCK | IN_DEFINITIONS | IN_H1) ||
                                  layout->marks[box->element->index] & NODE_DATA_TABLE;
        const bool heads_content =
            around & IN_HEADING && i + 1 < layout->block_count && kept[i + 1];
        if (!(around & IN_MARGIN))
            kept[i] |= heads_content || (is_structure && solid[layout->blocks[i].box]);
    }
}

bool *choose_blocks(const Layout *layout, const float *chances)
{
    const float bound = find_bound(layout, chances);
    bool *kept = g_new(bool, layout->block_count);
    for (uint32_t i = 0; i < layout->block_count; i++)
        kept[i] = chances[i] >= bound;
    drop_hidden(layout, kept);
    keep_whole_documents(layout, kept);
    keep_structure(layout, kept);
    return kept;
}

bool *choose_blocks_by_markup(const Layout *layout)
{
    bool *kept = g_new(bool, layout->block_count);
    for (uint32_t i = 0; i < layout->block_count; i++)
        kept[i] = !(layout_surroundings(layout, i) & IN_MARGIN);
    return kept;
}
