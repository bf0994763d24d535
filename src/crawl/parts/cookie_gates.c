#include "crawl/parts/cookie_gates.h"

#include "base/hash.h"
#include "base/memo.h"
#include "web/coding.h"

#define SLOTS ((size_t)1 << 16)

enum {
    MAX_VAIN_TRIALS_OF_A_KIND = 3,
    MAX_VAIN_TRIALS_OF_A_HOST = 20,
    MAX_INTERSTITIAL_BYTES = 2048
};

typedef struct {
    uint64_t refusal;  /* outcome_of() the response without the cookies */
    uint64_t kind;     /* see kind_of() */
    CookieTrust least; /* COOKIE_NEEDED for a last request as a first-time visitor */
    bool has_preference;
    bool is_loop;
} Trial;

struct CookieGates {
    CookieJar *jar;
    GHashTable *trials; /* by URL id, while the URL is held in its queue */
    Memo vain_trials;   /* counts, by kind and by host */
    GString *body;
};

CookieGates *cookie_gates_new(CookieJar *jar)
{
    CookieGates *gates = g_new(CookieGates, 1);
    *gates = (CookieGates){.jar = jar,
                           .trials = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                           .body = g_string_new(NULL)};
    memo_init(&gates->vain_trials, SLOTS);
    return gates;
}

void cookie_gates_free(CookieGates *gates)
{
    g_hash_table_unref(gates->trials);
    memo_clear(&gates->vain_trials);
    g_string_free(gates->body, TRUE);
    g_free(gates);
}

CookieTrust cookie_gates_least_trust(const CookieGates *gates, UrlId id)
{
    const Trial *trial = g_hash_table_lookup(gates->trials, GUINT_TO_POINTER(id));
    return trial ? trial->least : COOKIE_NEEDED;
}

void cookie_gates_forget(CookieGates *gates, UrlId id)
{
    g_hash_table_remove(gates->trials, GUINT_TO_POINTER(id));
}

static bool is_loop(const GateVisit *visit)
{
    return visit->target && span_equal(visit->target->text, visit->url->text);
}

/* A short page that sets a cookie, and then moves on or speaks of cookies. */
static bool is_interstitial(CookieGates *gates, const Response *response)
{
    if (response->status / 100 != 2 || response->body.length > MAX_INTERSTITIAL_BYTES ||
        !response_field(response, SPAN("set-cookie")).data)
        return false;
    Reason cut = REASON_NONE;
    const Span body = coding_decode(response, MAX_INTERSTITIAL_BYTES, gates->body, &cut);
    if (response_field(response, SPAN("refresh")).data)
        return true;
    g_autofree char *text =
        cut || body.length == 0 ? NULL : g_ascii_strdown(body.data, (gssize)body.length);
    return text && ((strstr(text, "http-equiv") && strstr(text, "refresh")) ||
                    strstr(text, "location.reload") || strstr(text, "enable cookies"));
}

static bool turns_away(const GateVisit *visit)
{
    const int status = visit->response->status;
    if (status == 301 || status == 308)
        return visit->came_back || is_loop(visit);
    return visit->target || status == 400 || status == 401 || status == 403 || status == 412;
}

/* A redirect's query is left out, since it often names the page to return to. */
static uint64_t outcome_of(const GateVisit *visit, bool interstitial)
{
    const uint64_t seed = hash_secret() + (uint64_t)visit->response->status * 2 + interstitial;
    return memo_key(visit->target && !is_loop(visit) ? visit->target->path : SPAN(""), seed);
}

static uint64_t host_key(const GateVisit *visit)
{
    return memo_key(visit->url->host, hash_secret());
}

static uint64_t vain_trials(const CookieGates *gates, uint64_t key)
{
    uint64_t count = 0;
    return memo_get(&gates->vain_trials, key, &count) ? count : 0;
}

static void count_vain_trial(CookieGates *gates, uint64_t key)
{
    memo_put(&gates->vain_trials, key, vain_trials(gates, key) + 1);
}

/* Trials that change nothing are limited for each kind of refusal. Refusals are of one kind if they
 * have the same outcome, lie in the same top folder, and would be tried with the same cookies. */
static uint64_t kind_of(const GateVisit *visit, uint64_t refusal, uint64_t names_hash)
{
    Span rest = span_slice(visit->url->path, 1, visit->url->path.length);
    const Span folder = span_cut(&rest, '/');
    return memo_key(rest.data && !visit->target ? folder : SPAN(""),
                    host_key(visit) ^ refusal ^ names_hash);
}

/* Plans a trial with the next, less trusted, cookies. False if there is none worth a request. */
static bool widen(CookieGates *gates, const GateVisit *visit, Trial *trial)
{
    if (!trial->is_loop && !visit->came_back &&
        vain_trials(gates, host_key(visit)) >= MAX_VAIN_TRIALS_OF_A_HOST)
        return false;
    while (trial->least > COOKIE_FROM_PAGE) {
        const CookieChoice choice =
            cookie_jar_choose(gates->jar, visit->url, --trial->least, visit->now);
        g_free(choice.header);
        trial->kind = kind_of(visit, trial->refusal, choice.names_hash);
        trial->has_preference = choice.has_preference;
        if (choice.has_the_least && vain_trials(gates, trial->kind) < MAX_VAIN_TRIALS_OF_A_KIND)
            return true;
    }
    return false;
}

/* Whether the cookies have opened the page, given that they changed the response. Not if it became
 * an error, which the cookies may have caused. Nor if a preference such as lang=de has only turned
 * a redirect to /en/ into one to /de/. */
static bool has_opened(const Trial *trial, int status)
{
    if (status / 100 == 2 || status == 304)
        return true;
    const bool is_trouble = status == 0 || status == 400 || status == 431 || status >= 500;
    return !is_trouble && (trial->is_loop || !trial->has_preference);
}

/* True if the URL is to be asked for again. */
static bool judge_trial(CookieGates *gates, const GateVisit *visit, Trial *trial, uint64_t outcome)
{
    if (trial->least == COOKIE_NEEDED)
        return false;
    if (outcome != trial->refusal && has_opened(trial, visit->response->status)) {
        cookie_jar_note_opened(gates->jar, visit->url, trial->least);
        return false;
    }
    count_vain_trial(gates, trial->kind);
    count_vain_trial(gates, host_key(visit));
    if (outcome == trial->refusal)
        return widen(gates, visit, trial);
    trial->least = COOKIE_NEEDED;
    return true;
}

/* How far the cookies that this response sets are trusted. A redirect that an ordinary link leads
 * to, such as /language/de, is no gate: its cookie is a preference. */
static CookieTrust trust_of(const GateVisit *visit, bool interstitial)
{
    if (visit->is_login && !interstitial && !is_loop(visit) && visit->response->status < 400)
        return COOKIE_NEEDED;
    const bool is_gate =
        visit->target ? visit->is_in_chain || is_loop(visit) : interstitial || turns_away(visit);
    return is_gate || visit->is_start ? COOKIE_FROM_GATE : COOKIE_FROM_PAGE;
}

bool cookie_gates_ask_again(CookieGates *gates, const GateVisit *visit)
{
    const bool interstitial = is_interstitial(gates, visit->response);
    const CookieTrust trust = trust_of(visit, interstitial);
    if (trust > COOKIE_FROM_PAGE)
        cookie_jar_receive_trusted(gates->jar, visit->url, visit->response, trust, visit->now);

    Trial *running = g_hash_table_lookup(gates->trials, GUINT_TO_POINTER(visit->id));
    if (running) {
        if (judge_trial(gates, visit, running, outcome_of(visit, interstitial)))
            return true;
        cookie_gates_forget(gates, visit->id);
        return false;
    }
    if (!interstitial && !turns_away(visit))
        return false;
    Trial trial = {.refusal = outcome_of(visit, interstitial),
                   .least = COOKIE_NEEDED,
                   .is_loop = is_loop(visit)};
    if (!widen(gates, visit, &trial))
        return false;
    g_hash_table_insert(gates->trials, GUINT_TO_POINTER(visit->id),
                        g_memdup2(&trial, sizeof trial));
    return true;
}
