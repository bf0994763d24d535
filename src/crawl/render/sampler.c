#include "crawl/render/sampler.h"

#include "base/hash.h"

enum {
    FIRST_SAMPLES = 2,
    /* After a gain, this many pages in a row must gain nothing before rendering stops. */
    PATIENCE = 20,
    RECHECK_EVERY = 250,
    /* With more, all is forgotten and learnt anew. */
    MAX_KINDS = 100000,
};

typedef struct {
    unsigned tries_left;
    unsigned passed_over;
} Kind;

struct Sampler {
    GHashTable *kinds; /* by a hash of what their URLs share */
};

Sampler *sampler_new(void)
{
    Sampler *sampler = g_new(Sampler, 1);
    sampler->kinds = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return sampler;
}

void sampler_free(Sampler *sampler)
{
    g_hash_table_unref(sampler->kinds);
    g_free(sampler);
}

static gpointer key_of(const Url *url)
{
    size_t slashes = 0;
    size_t folder_end = 0;
    for (size_t i = 0; i < url->path.length; i++)
        if (url->path.data[i] == '/' && ++slashes == 2)
            folder_end = i;
    const Span shared = span_slice(url->text, 0, url->origin.length + folder_end);
    return GSIZE_TO_POINTER(hash_fingerprint(shared) + slashes);
}

static Kind *kind_of(Sampler *sampler, const Url *url)
{
    gpointer key = key_of(url);
    Kind *kind = g_hash_table_lookup(sampler->kinds, key);
    if (kind)
        return kind;
    if (g_hash_table_size(sampler->kinds) >= MAX_KINDS)
        g_hash_table_remove_all(sampler->kinds);
    kind = g_new(Kind, 1);
    *kind = (Kind){.tries_left = FIRST_SAMPLES};
    g_hash_table_insert(sampler->kinds, key, kind);
    return kind;
}

bool sampler_expects_gain(Sampler *sampler, const Url *url)
{
    return kind_of(sampler, url)->tries_left > 0;
}

bool sampler_rechecks(Sampler *sampler, const Url *url)
{
    return ++kind_of(sampler, url)->passed_over % RECHECK_EVERY == 0;
}

void sampler_learn(Sampler *sampler, const Url *url, bool has_gained)
{
    Kind *kind = kind_of(sampler, url);
    if (has_gained)
        kind->tries_left = PATIENCE;
    else if (kind->tries_left > 0)
        kind->tries_left--;
}
