#include "store/search/topics.h"

#include "store/search/matches.h"
#include "store/search/search.h"

#include <math.h>

/* A keyword that occurs this often brings half its weight. */
#define HALF_COUNT 3.0

static void add_keyword(Db *db, const SearchIndex *index, const Keyword *keyword,
                        const GArray *pages, double *sums)
{
    g_autoptr(GArray) postings = search_index_find(db, index, keyword->term, pages).postings;
    guint place = 0;
    for (guint i = 0; i < postings->len; i++) {
        const Posting *posting = &g_array_index(postings, Posting, i);
        while (g_array_index(pages, Posting, place).id != posting->id && place + 1 < pages->len)
            place++;
        double count = 0;
        for (SearchField field = 0; field < FIELD_COUNT; field++)
            count += posting->counts[field];
        sums[place] += keyword->weight * count / (count + HALF_COUNT);
    }
}

/* Moves the sums of one category into the topics. */
static void close_category(const char *category, size_t count, double *sums, double *leads,
                           Topic *topics)
{
    for (size_t i = 0; i < count; i++) {
        topics[i].strength += sums[i];
        if (category && sums[i] > leads[i]) {
            leads[i] = sums[i];
            topics[i].category = category;
        }
        sums[i] = 0;
    }
}

Topic *topics_of(Db *db, const SearchIndex *index, const GArray *keywords, const GArray *pages)
{
    if (!keywords || pages->len == 0)
        return NULL;
    Topic *topics = g_new0(Topic, pages->len);
    g_autofree double *sums = g_new0(double, pages->len);
    g_autofree double *leads = g_new0(double, pages->len);
    double heaviest = 0;
    for (guint i = 0; i < keywords->len; i++) {
        const Keyword *keyword = &g_array_index(keywords, Keyword, i);
        heaviest = MAX(heaviest, fabs(keyword->weight));
        add_keyword(db, index, keyword, pages, sums);
        if (i + 1 == keywords->len || g_strcmp0(keyword->category, keyword[1].category) != 0)
            close_category(keyword->category, pages->len, sums, leads, topics);
    }
    for (guint i = 0; i < pages->len && heaviest > 0; i++)
        topics[i].strength /= heaviest + fabs(topics[i].strength);
    return topics;
}
