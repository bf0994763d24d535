#include "crawl/render/sampler.h"

#include "base/hash.h"
#include "base/memo.h"

enum {
    FIRST_SAMPLES = 2,
    /* After a gain, this many pages in a row must gain nothing before rendering stops. */
    PATIENCE = 20,
    /* A manual may have hundreds of kinds, all from one template. Once this many of an origin's
     * pages in a row have gained nothing, a new kind is tried only if it has new scripts. */
    ORIGIN_PATIENCE = 30,
    RECHECK_EVERY = 250,
    /* With more, all is forgotten and learnt anew. */
    MAX_ENTRIES = 100000,
};

/* What is known of a kind, of an origin, or of a set of scripts. */
typedef struct {
    unsigned in_vain; /* the pages tried since the last gain */
    unsigned passed_over;
    bool has_gained;
} Experience;

struct Sampler {
    GHashTable *experiences; /* by key */
};

Sampler *sampler_new(void)
{
    Sampler *sampler = g_new(Sampler, 1);
    sampler->experiences = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return sampler;
}

void sampler_free(Sampler *sampler)
{
    g_hash_table_unref(sampler->experiences);
    g_free(sampler);
}

/* The result is valid until the next call. */
static Experience *experience_of(Sampler *sampler, uint64_t key)
{
    Experience *experience = g_hash_table_lookup(sampler->experiences, GSIZE_TO_POINTER(key));
    if (experience)
        return experience;
    if (g_hash_table_size(sampler->experiences) >= MAX_ENTRIES)
        g_hash_table_remove_all(sampler->experiences);
    experience = g_new0(Experience, 1);
    g_hash_table_insert(sampler->experiences, GSIZE_TO_POINTER(key), experience);
    return experience;
}

static uint64_t origin_key(const Url *url)
{
    return hash_fingerprint(url->origin);
}

static uint64_t kind_key(const Url *url)
{
    size_t slashes = 0;
    size_t folder_end = 0;
    for (size_t i = 0; i < url->path.length; i++)
        if (url->path.data[i] == '/' && ++slashes == 2)
            folder_end = i;
    return memo_key(span_slice(url->path, 0, folder_end), origin_key(url) + slashes);
}

static const char *find(const char *from, const char *end, const char *text)
{
    const char *found = memmem(from, (size_t)(end - from), text, strlen(text));
    return found ? found : end;
}

/* Only letters count, so that "../app.js?v=2" and "../../app.js?v=3" are one script. */
static uint64_t scripts_key(const Url *url, Span body)
{
    g_autoptr(GString) letters = g_string_new(NULL);
    const char *const end = body.data + body.length;
    for (const char *at = body.data; (at = find(at, end, "<script")) < end;)
        for (const char *const stop = find(at, end, "</script"); at < stop; at++)
            if (g_ascii_isalpha(*at))
                g_string_append_c(letters, *at);
    return memo_key(span_of_string(letters), origin_key(url));
}

bool sampler_expects_gain(Sampler *sampler, const Url *url, Span body)
{
    const Experience kind = *experience_of(sampler, kind_key(url));
    if (kind.has_gained)
        return kind.in_vain < PATIENCE;
    if (kind.in_vain >= FIRST_SAMPLES)
        return false;
    return experience_of(sampler, origin_key(url))->in_vain < ORIGIN_PATIENCE ||
           experience_of(sampler, scripts_key(url, body))->in_vain == 0;
}

bool sampler_rechecks(Sampler *sampler, const Url *url)
{
    return ++experience_of(sampler, origin_key(url))->passed_over % RECHECK_EVERY == 0;
}

void sampler_learn(Sampler *sampler, const Url *url, Span body, bool has_gained)
{
    const uint64_t keys[] = {kind_key(url), origin_key(url), scripts_key(url, body)};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        Experience *experience = experience_of(sampler, keys[i]);
        experience->in_vain = has_gained ? 0 : experience->in_vain + 1;
        experience->has_gained |= has_gained;
    }
}
