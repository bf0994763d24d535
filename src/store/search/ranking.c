#include "store/search/ranking.h"

#include "store/search/topics.h"

#include <math.h>

G_STATIC_ASSERT((int)PART_TITLE == FIELD_TITLE && (int)PART_URL == FIELD_URL &&
                (int)PART_ANCHORS == FIELD_ANCHORS && (int)PART_CONTENT == FIELD_CONTENT);

/* BM25's k1 and b, for each field. */
static const struct {
    double saturation;
    double length_effect;
} shapes[FIELD_COUNT] = {
    [FIELD_TITLE] = {1.2, 0.75},
    [FIELD_URL] = {1.2, 0.75},
    [FIELD_ANCHORS] = {1.2, 0.3},
    [FIELD_CONTENT] = {3.0, 0.3},
};

typedef struct {
    const SearchIndex *index;
    Matches *matches;
    const double *weights;
    double shares[QUERY_MAX_PARTS]; /* of each term, by its rarity; they add up to 1 */
} Scorer;

static void share_by_rarity(Scorer *scorer)
{
    const Matches *matches = scorer->matches;
    const double pages = (double)scorer->index->totals.pages;
    double sum = 0;
    for (size_t i = 0; i < matches->term_count; i++) {
        const double having = MIN((double)matches->terms[i].found.pages, pages);
        sum += scorer->shares[i] = log1p((pages - having + 0.5) / (having + 0.5));
    }
    for (size_t i = 0; i < matches->term_count; i++)
        scorer->shares[i] /= sum;
}

/* From 0 towards 1: the more often and the shorter the field, the higher. */
static double relevance(const Scorer *scorer, const PageFacts *page, SearchField field,
                        uint32_t count)
{
    if (count == 0)
        return 0;
    const double length = page->words[field] / MAX(scorer->index->totals.mean_words[field], 1);
    const double effect = shapes[field].length_effect;
    return count / (count + shapes[field].saturation * (1 - effect + effect * length));
}

static void score_text(const Scorer *scorer, const PageFacts *page, RankedPage *ranked)
{
    Matches *matches = scorer->matches;
    for (size_t i = 0; i < matches->term_count; i++) {
        const uint32_t *counts = term_cursor_counts(&matches->terms[i], ranked->id);
        for (SearchField field = 0; field < FIELD_COUNT; field++)
            ranked->parts[field] +=
                scorer->shares[i] * relevance(scorer, page, field, counts[field]);
    }
    const uint32_t *counts = term_cursor_counts(&matches->whole, ranked->id);
    for (SearchField field = 0; field < FIELD_COUNT; field++)
        ranked->parts[PART_PHRASE] += relevance(scorer, page, field, counts[field]) / FIELD_COUNT;
}

static RankedPage score_page(const Scorer *scorer, const PageFacts *page, Topic topic)
{
    RankedPage ranked = {.id = page->id, .place = page->place, .category = topic.category};
    score_text(scorer, page, &ranked);
    ranked.parts[PART_LINKS] = page->link_rank / PAGE_FACTS_ONE;
    ranked.parts[PART_KEYWORDS] = topic.strength;
    ranked.parts[PART_TYPE] = page->type / PAGE_FACTS_ONE;
    for (ScorePart part = 0; part < PART_COUNT; part++)
        ranked.score += ranked.parts[part] *= scorer->weights[part];
    return ranked;
}

static int better_first(gconstpointer first, gconstpointer second)
{
    const RankedPage *a = first;
    const RankedPage *b = second;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

static void keep_best(GArray *pages, size_t wanted)
{
    g_array_sort(pages, better_first);
    g_array_set_size(pages, (guint)MIN(pages->len, wanted));
}

GArray *ranking_best(Db *db, const SearchIndex *index, Matches *matches,
                     const SearchOptions *options, size_t *total)
{
    Scorer scorer = {.index = index, .matches = matches, .weights = options->weights};
    share_by_rarity(&scorer);
    g_autofree Topic *topics = topics_of(db, index, options->keywords, matches->pages);

    const size_t wanted = MIN(options->offset, SCHEMA_MAX_ID) + MIN(options->limit, SCHEMA_MAX_ID);
    GArray *best = g_array_new(FALSE, FALSE, sizeof(RankedPage));
    RankedPage bar = {.score = -INFINITY}; /* enough pages are at least this good */
    PageFactsRow facts = {.db = db};
    *total = 0;
    for (guint i = 0; i < matches->pages->len; i++) {
        const UrlId id = g_array_index(matches->pages, Posting, i).id;
        const PageFacts *page = page_facts_seek(&facts, id);
        if (!page || page->id != id)
            continue;
        ++*total;
        const RankedPage ranked = score_page(&scorer, page, topics ? topics[i] : (Topic){0});
        if (better_first(&ranked, &bar) < 0)
            g_array_append_val(best, ranked);
        if (best->len > 2 * wanted + 1) {
            keep_best(best, wanted + 1);
            bar = g_array_index(best, RankedPage, wanted);
        }
    }
    keep_best(best, wanted);
    return best;
}
