#include "web/content/features.h"

#include "base/hash.h"
#include "base/memo.h"
#include "web/content/feature_row.h"

#include <math.h>

#define MEMO_SLOTS (1 << 18)
#define WIDER_BOXES 4
/* A block's characters are counted in this much of it. */
#define SAMPLE_LENGTH 120
/* A block with this much text outside links is likely to be prose. */
#define PROSE_LENGTH 80

/* What the boxes from the root down to one box say together. */
typedef struct {
    float score;
    float worst_score;
    float best_score;
    uint64_t shape; /* a hash of their tags */
} Path;

/* Of the blocks that are kin. */
typedef struct {
    float blocks;
    float size;
    float link_size;
} Family;

/* What is worked out once for the page. */
typedef struct {
    const Layout *layout;
    const Reading *reading;
    Path *paths;        /* by box */
    float *prose;       /* by box: the size of its prose */
    Family *families;   /* by Features.kin */
    uint32_t *original; /* by block: the first with the same text */
    uint32_t *copies;   /* by original */
    float *prices;      /* by box: how many of its blocks name a price */
    float *on_topic;    /* by box: how many words its blocks share with the title */
    uint32_t *meetings; /* by box: the innermost box that holds both it and the first h1 */
    uint32_t first_h1;
    float main_size;
    float article_size;
    float wording_strength; /* near 0 in a language whose words have no weights */
} Survey;

static void follow_paths(Survey *survey, uint32_t *wider)
{
    const Layout *layout = survey->layout;
    for (uint32_t i = 1; i < layout->box_count; i++) {
        const Box *box = &layout->boxes[i];
        const Path *outer = &survey->paths[box->parent];
        const float score = survey->reading->box_scores[i];
        survey->paths[i] = (Path){outer->score + score, MIN(outer->worst_score, score),
                                  MAX(outer->best_score, score),
                                  (outer->shape + box->element->tag + 1) * 0x9E3779B97F4A7C15};
        const bool is_wrapped = layout->boxes[box->parent].blocks == box->blocks;
        wider[i] = is_wrapped ? wider[box->parent] : box->parent;
    }
}

static uint32_t first_with_key(Memo *firsts, Span bytes, uint64_t seed, uint32_t block)
{
    const uint64_t key = memo_key(bytes, seed ^ hash_secret());
    uint64_t first;
    if (memo_get(firsts, key, &first))
        return (uint32_t)first;
    memo_put(firsts, key, block);
    return block;
}

static void find_kin_and_copies(Survey *survey, uint32_t *kin)
{
    const Layout *layout = survey->layout;
    Memo firsts;
    memo_init(&firsts, MEMO_SLOTS);
    for (uint32_t i = 0; i < layout->block_count; i++) {
        const Block *block = &layout->blocks[i];
        Span classes = layout->boxes[block->box].classes;
        classes.length = MIN(classes.length, SAMPLE_LENGTH);
        kin[i] = first_with_key(&firsts, classes, survey->paths[block->box].shape + 1, i);
        Family *family = &survey->families[kin[i]];
        family->blocks++;
        family->size += (float)block->size;
        family->link_size += (float)block->link_size;
        survey->original[i] = first_with_key(&firsts, layout_text(layout, block), 0, i);
        survey->copies[survey->original[i]]++;
    }
    memo_clear(&firsts);
}

static float prose_of(const Block *block)
{
    const uint32_t size = block->size - block->link_size;
    return size >= PROSE_LENGTH ? (float)size : 0;
}

static bool names_price(Span text)
{
    text.length = MIN(text.length, SAMPLE_LENGTH / 2);
    return memchr(text.data, '$', text.length) || span_contains(text, "€") ||
           span_contains(text, "£");
}

static void find_meetings(Survey *survey)
{
    const Layout *layout = survey->layout;
    if (survey->first_h1 == layout->block_count)
        return;
    for (uint32_t i = layout->blocks[survey->first_h1].box; i > 0; i = layout->boxes[i].parent)
        survey->meetings[i] = i;
    for (uint32_t i = 1; i < layout->box_count; i++)
        if (survey->meetings[i] != i)
            survey->meetings[i] = survey->meetings[layout->boxes[i].parent];
}

static void measure_page(Survey *survey, uint32_t *sections)
{
    const Layout *layout = survey->layout;
    survey->first_h1 = layout->block_count;
    for (uint32_t i = 0, section = 0; i < layout->block_count; i++) {
        const Block *block = &layout->blocks[i];
        const unsigned around = layout_surroundings(layout, i);
        sections[i] = section = around & IN_HEADING ? i : section;
        if (around & IN_H1)
            survey->first_h1 = MIN(survey->first_h1, i);
        survey->main_size += around & IN_MAIN ? (float)block->size : 0;
        survey->article_size += around & IN_ARTICLE ? (float)block->size : 0;
        survey->prose[block->box] += prose_of(block);
        survey->prices[block->box] += names_price(layout_text(layout, block));
        survey->on_topic[block->box] += survey->reading->blocks[i].in_title;
        survey->wording_strength +=
            fabsf(survey->reading->blocks[i].score) / (float)layout->block_count;
    }
    layout_sum_outwards(layout, survey->prose);
    layout_sum_outwards(layout, survey->prices);
    layout_sum_outwards(layout, survey->on_topic);
}

static void put_characters(Row *row, Span text)
{
    const size_t length = MIN(text.length, SAMPLE_LENGTH);
    unsigned capitals = 0, digits = 0, spaces = 0, stops = 0;
    for (size_t i = 0; i < length; i++) {
        const unsigned char c = (unsigned char)text.data[i];
        capitals += (unsigned char)(c - 'A') < 26;
        digits += (unsigned char)(c - '0') < 10;
        spaces += c == ' ';
        stops += (c == ',') | (c == '.');
    }
    const char last = text.data[text.length - 1];
    row_put_share(row, (float)capitals, (float)(spaces + capitals + 1));
    row_put_share(row, (float)digits, (float)length);
    row_put_share(row, (float)spaces, (float)length);
    row_put(row, (float)stops);
    const bool is_cut_short = span_has_suffix(text, SPAN("...")) ||
                              span_has_suffix(text, SPAN("…")) || span_has_suffix(text, SPAN("…]"));
    row_put(row, is_cut_short);
    row_put(row, last == '.' || last == '!' || span_has_suffix(text, SPAN("。")));
    row_put(row, last == '?' || last == ':');
}

static void put_block(Row *row, const Survey *survey, uint32_t i)
{
    const Layout *layout = survey->layout;
    const Block *block = &layout->blocks[i];
    const unsigned around = layout_surroundings(layout, i);
    for (unsigned bit = 0; bit < SURROUNDING_COUNT; bit++)
        *row->next++ = around >> bit & 1;
    row_put_amount(row, (float)block->size);
    row_put_share(row, (float)block->link_size, (float)block->size);
    row_put_amount(row, (float)block->links);
    row_put_amount(row, (float)survey->copies[survey->original[i]]);
    row_put_amount(row, (float)(i - survey->original[i]));
    put_characters(row, layout_text(layout, block));
    const BlockWords *words = &survey->reading->blocks[i];
    row_put_share(row, words->in_title, MAX(words->count, 4));
    row_put_share(row, words->in_description, MAX(words->count, 4));
    row_put(row, words->in_description);
}

static void put_scores(Row *row, const Survey *survey, uint32_t i, uint32_t section)
{
    const uint32_t box = survey->layout->blocks[i].box;
    const Path *path = &survey->paths[box];
    row_put_log_odds(row, path->score);
    row_put_log_odds(row, 2 * path->worst_score);
    row_put_log_odds(row, 2 * path->best_score);
    row_put_log_odds(row, 2 * survey->reading->box_scores[box]);
    row_put_log_odds(row, 2 * survey->reading->blocks[i].score);
    row_put_log_odds(row, 2 * survey->reading->blocks[section].score);
}

static void put_boxes(Row *row, const Survey *survey, const uint32_t *wider, uint32_t at)
{
    const Box *boxes = survey->layout->boxes;
    for (int level = 0; level < WIDER_BOXES; level++) {
        at = level == 0 && boxes[at].blocks > 1 ? at : wider[at];
        const Box *box = &boxes[at];
        row_put_amount(row, (float)box->blocks);
        row_put_amount(row, share_of((float)box->size, (float)box->blocks));
        row_put_share(row, (float)box->link_size, (float)box->size);
        row_put_share(row, survey->prose[at], survey->prose[0]);
        row_put_share(row, (float)box->images, (float)box->blocks);
        row_put_share(row, survey->prices[at], (float)box->blocks);
        row_put_amount(row, 16 * survey->on_topic[at] / (float)box->blocks);
    }
}

static void put_family(Row *row, const Survey *survey, const Family *family)
{
    row_put_amount(row, family->blocks);
    row_put_amount(row, family->size / family->blocks);
    row_put_share(row, family->size, (float)survey->layout->boxes[0].size);
    row_put_share(row, family->link_size, family->size);
}

/* `i` may lie before the first block or after the last. */
static void put_neighbour(Row *row, const Layout *layout, uint32_t i)
{
    const bool exists = i < layout->block_count;
    const Block block = exists ? layout->blocks[i] : (Block){0};
    row_put_amount(row, (float)block.size);
    row_put_share(row, (float)block.link_size, (float)block.size);
    row_put(row, exists && layout_surroundings(layout, i) & IN_HEADING);
}

static void put_position(Row *row, const Survey *survey, uint32_t i, uint32_t section, float prose)
{
    const Layout *layout = survey->layout;
    const bool has_h1 = survey->first_h1 < layout->block_count;
    row_put_share(row, (float)i, (float)layout->block_count);
    row_put_share(row, prose, survey->prose[0]);
    row_put(row, has_h1 && i < survey->first_h1);
    row_put_amount(row, has_h1 && i >= survey->first_h1 ? (float)(i - survey->first_h1 + 1) : 0);
    row_put_amount(row, (float)(i - section));
    row_put_share(row, (float)layout->blocks[section].link_size,
                  (float)layout->blocks[section].size);
    row_put(row, (float)layout->boxes[layout->blocks[i].box].depth);
}

static void put_place_by_h1(Row *row, const Survey *survey, const Block *block)
{
    const Layout *layout = survey->layout;
    const bool follows = survey->first_h1 < layout->block_count &&
                         layout->blocks[survey->first_h1].start <= block->start;
    const Box *meeting = &layout->boxes[survey->meetings[block->box]];
    row_put_amount(row,
                   follows ? (float)(block->start - layout->blocks[survey->first_h1].start) : 0);
    row_put_share(row, (float)meeting->size, (float)layout->boxes[0].size);
    row_put_amount(row, (float)meeting->size);
}

static void put_page(Row *row, const Survey *survey)
{
    const Box *page = &survey->layout->boxes[0];
    row_put_amount(row, survey->prose[0]);
    row_put_share(row, survey->prose[0], (float)page->size);
    row_put_share(row, (float)page->link_size, (float)page->size);
    row_put_share(row, survey->main_size, (float)page->size);
    row_put_share(row, survey->article_size, (float)page->size);
    row_put_share(row, survey->wording_strength, 2);
    row_put_share(row, 4 * survey->prices[0], (float)page->blocks);
    row_put(row, survey->reading->topic.is_article);
    row_put(row, survey->reading->topic.is_product);
}

static void fill_rows(Features *features, const Survey *survey)
{
    const Layout *layout = features->layout;
    float prose_before = 0;
    for (uint32_t i = 0; i < layout->block_count; i++) {
        const Block *block = &layout->blocks[i];
        Row row = {features->rows[i]};
        put_block(&row, survey, i);
        put_scores(&row, survey, i, features->sections[i]);
        put_boxes(&row, survey, features->wider, block->box);
        put_family(&row, survey, &survey->families[features->kin[i]]);
        put_neighbour(&row, layout, i - 1);
        put_neighbour(&row, layout, i + 1);
        put_position(&row, survey, i, features->sections[i], prose_before);
        put_place_by_h1(&row, survey, block);
        put_page(&row, survey);
        g_assert(row.next == features->rows[i] + OWN_FEATURES);
        prose_before += prose_of(block);
        const float log_odds = survey->paths[block->box].score + survey->reading->blocks[i].score;
        features->chances[i] = 1 / (1 + expf(-log_odds));
    }
}

Features features_of(const Layout *layout, const Reading *reading)
{
    const uint32_t boxes = layout->box_count, blocks = layout->block_count;
    Features features = {
        .layout = layout,
        .rows = g_malloc_n(blocks, FEATURE_COUNT),
        .chances = g_new(float, blocks),
        .wider = g_new0(uint32_t, boxes),
        .kin = g_new(uint32_t, blocks),
        .sections = g_new(uint32_t, blocks),
    };
    g_autofree Path *paths = g_new0(Path, boxes);
    g_autofree float *prose = g_new0(float, boxes);
    g_autofree Family *families = g_new0(Family, blocks);
    g_autofree uint32_t *original = g_new(uint32_t, blocks);
    g_autofree uint32_t *copies = g_new0(uint32_t, blocks);
    g_autofree float *prices = g_new0(float, boxes);
    g_autofree float *on_topic = g_new0(float, boxes);
    g_autofree uint32_t *meetings = g_new0(uint32_t, boxes);
    Survey survey = {layout,   reading, paths,  prose,    families,
                     original, copies,  prices, on_topic, .meetings = meetings};
    follow_paths(&survey, features.wider);
    find_kin_and_copies(&survey, features.kin);
    measure_page(&survey, features.sections);
    find_meetings(&survey);
    fill_rows(&features, &survey);
    features_add_context(&features);
    return features;
}

void features_clear(Features *features)
{
    g_free(features->rows);
    g_free(features->chances);
    g_free(features->wider);
    g_free(features->kin);
    g_free(features->sections);
}
