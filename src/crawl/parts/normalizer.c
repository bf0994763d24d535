#include "crawl/parts/normalizer.h"

#include "base/hash.h"
#include "base/memo.h"
#include "store/session_params.h"
#include "web/url_params.h"

#define SLOTS ((size_t)1 << 16)

struct Normalizer {
    ParamRules rules;
    Db *db;
    Memo meanings; /* a cache of the table, by host and name */
    Memo ids;      /* by a page's text and its URL without the id */
    GString *buffer;
};

Normalizer *normalizer_new(const Settings *settings, Db *db)
{
    Normalizer *normalizer = g_new(Normalizer, 1);
    *normalizer = (Normalizer){
        .rules = {.strip = settings->strip_params, .keep = settings->keep_params},
        .db = db,
        .buffer = g_string_new(NULL),
    };
    memo_init(&normalizer->meanings, SLOTS);
    memo_init(&normalizer->ids, SLOTS);
    return normalizer;
}

void normalizer_free(Normalizer *normalizer)
{
    memo_clear(&normalizer->meanings);
    memo_clear(&normalizer->ids);
    g_string_free(normalizer->buffer, TRUE);
    g_free(normalizer);
}

static uint64_t meaning_key(Span host, Span name)
{
    return memo_key(name, memo_key(host, hash_secret()));
}

static ParamMeaning meaning_of(Normalizer *normalizer, Span host, Span name)
{
    uint64_t meaning = 0;
    if (!memo_get(&normalizer->meanings, meaning_key(host, name), &meaning)) {
        meaning = session_params_read(normalizer->db, host, name);
        memo_put(&normalizer->meanings, meaning_key(host, name), meaning);
    }
    return (ParamMeaning)meaning;
}

/* Once a parameter is known to name content, it stays so. Keeping a session id costs some requests,
 * while dropping a content id loses pages. */
static void learn(Normalizer *normalizer, Span host, Span name, ParamMeaning meaning)
{
    if (meaning <= meaning_of(normalizer, host, name))
        return;
    session_params_write(normalizer->db, host, name, meaning);
    memo_put(&normalizer->meanings, meaning_key(host, name), meaning);
}

static bool strip_with_id(Normalizer *normalizer, const Url *url, Span id, Url *stripped)
{
    ParamRules rules = normalizer->rules;
    rules.session_id = id;
    return url_strip_params(url, &rules, normalizer->buffer, stripped);
}

static bool is_set_as_cookie(const Response *response, Span id)
{
    size_t next = 0;
    for (Span field; (field = response_next_field(response, SPAN("set-cookie"), &next)).data;) {
        Span value = span_cut(&field, ';');
        span_cut(&value, '=');
        if (span_equal(span_trim(value), id))
            return true;
    }
    return false;
}

static bool redirect_only_adds(Normalizer *normalizer, const Referrer *referrer, const Url *target,
                               Span id)
{
    Url rest;
    return response_redirects(referrer->response) && strip_with_id(normalizer, target, id, &rest) &&
           span_equal(rest.text, referrer->url->text);
}

static const IdSurvey *survey_of(Referrer *referrer)
{
    const HtmlPage *page = referrer->page;
    if (page && !referrer->is_surveyed)
        referrer->survey = id_survey(page->links, page->link_count, referrer->url->host);
    referrer->is_surveyed = true;
    return &referrer->survey;
}

/* What one response shows about the id of one of its links. */
static ParamMeaning evidence_of(Normalizer *normalizer, Referrer *referrer, const Url *url, Span id)
{
    const IdSurvey *survey = survey_of(referrer);
    /* The page /story?sid=X may well put X in most of its links, and in a cookie. */
    const bool is_own = span_equal(url_ambiguous_id(referrer->url->text).value, id);
    if (!is_own && (span_equal(survey->common_id, id) || is_set_as_cookie(referrer->response, id) ||
                    redirect_only_adds(normalizer, referrer, url, id)))
        return PARAM_NAMES_SESSION;
    return survey->lists_content && !survey->common_id.data ? PARAM_NAMES_CONTENT : PARAM_UNKNOWN;
}

static bool is_session_id(Normalizer *normalizer, Referrer *referrer, const Url *url,
                          AmbiguousId id)
{
    if (span_equal(referrer->url->host, url->host)) {
        learn(normalizer, url->host, id.name, evidence_of(normalizer, referrer, url, id.value));
        /* A host may use one name for both, as a news site with a forum does. */
        if (is_set_as_cookie(referrer->response, id.value) &&
            !span_equal(url_ambiguous_id(referrer->url->text).value, id.value))
            return true;
    }
    return meaning_of(normalizer, url->host, id.name) == PARAM_NAMES_SESSION;
}

bool normalizer_strip(Normalizer *normalizer, Referrer *referrer, const Url *url,
                      bool keeps_tracking, Url *stripped)
{
    if (!url_may_have_params(url))
        return false;
    const AmbiguousId id = referrer ? url_ambiguous_id(url_target(url)) : (AmbiguousId){0};
    const bool drops_id = id.value.data && is_session_id(normalizer, referrer, url, id);
    ParamRules rules = normalizer->rules;
    rules.session_id = drops_id ? id.value : (Span){0};
    rules.keeps_tracking = keeps_tracking;
    return url_strip_params(url, &rules, normalizer->buffer, stripped);
}

void normalizer_note_page(Normalizer *normalizer, const Url *url, const HtmlPage *page)
{
    const AmbiguousId id = url_ambiguous_id(url_target(url));
    Url rest;
    if (!id.value.data || !strip_with_id(normalizer, url, id.value, &rest))
        return;
    const uint64_t key =
        memo_key(rest.text, memo_key(page->title, hash_secret() + (uint64_t)page->text_digest));
    const uint64_t hash = memo_key(id.value, hash_secret());
    uint64_t earlier = 0;
    if (memo_get(&normalizer->ids, key, &earlier) && earlier != hash)
        learn(normalizer, url->host, id.name, PARAM_NAMES_SESSION);
    memo_put(&normalizer->ids, key, hash);
}
