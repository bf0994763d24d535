/* Keeps the facts behind the audit's on-page rules, with --check seo. */
#include "crawl/readers/reader.h"
#include "store/readers/page_details.h"
#include "web/on_page/survey.h"

typedef struct {
    Survey *survey;
    DetailsWriter *writer;
} State;

static bool is_on(const Settings *settings)
{
    return settings->check & CHECK_SEO;
}

static void *start(const Settings *settings, Db *db)
{
    State *state = g_new(State, 1);
    state->survey =
        survey_new((ParamRules){.strip = settings->strip_params, .keep = settings->keep_params});
    state->writer = details_writer_new(db, settings->headers);
    return state;
}

static void stop(void *data)
{
    State *state = data;
    survey_free(state->survey);
    details_writer_free(state->writer);
    g_free(state);
}

static void read_facts(void *data, G_GNUC_UNUSED Db *db, const ReaderPage *page,
                       ReaderOutput *output)
{
    const State *state = data;
    const OnPageFacts *facts =
        survey_page(state->survey, page->url, &page->base, page->html, page->response);
    output->changes += details_write(state->writer, page->id, facts, page->response);
    if (facts->is_cut)
        output->cut = REASON_TRUNCATED;
}

const PageReader seo_reader = {
    .name = "seo",
    .is_on = is_on,
    .needs_document = true,
    .start = start,
    .stop = stop,
    .read = read_facts,
};
