/* A cookie is found only through its registrable domain, so it cannot reach another site. Imported
 * cookies, and the values that servers give them later, stand outside the budget. */
#include "web/cookies.h"

#include "base/hash.h"
#include "base/memo.h"
#include "web/domain.h"

/* Roughly what a site costs beside its cookies: the structures, the name and a slot in the table.
 */
#define SITE_OVERHEAD 256

#define PAGES_TO_NEED_A_PREFERENCE 3

typedef struct {
    char *name;
    GPtrArray *cookies; /* in the order they are sent: longer paths first, then older first */
    size_t count;       /* of those within the budget */
    size_t bytes;
    GList recency; /* in the jar's queue while `count` is not 0 */
} Site;

struct CookieJar {
    GHashTable *sites; /* by name; none is empty */
    GQueue by_recency; /* most recent first */
    size_t bytes;
};

static void site_free(void *data)
{
    Site *site = data;
    g_ptr_array_unref(site->cookies);
    g_free(site->name);
    g_free(site);
}

CookieJar *cookie_jar_new(void)
{
    CookieJar *jar = g_new0(CookieJar, 1);
    jar->sites = g_hash_table_new_full(hash_string, g_str_equal, NULL, site_free);
    return jar;
}

void cookie_jar_free(CookieJar *jar)
{
    if (jar)
        g_hash_table_unref(jar->sites);
    g_free(jar);
}

static Site *find_or_add_site(CookieJar *jar, const char *host)
{
    const char *name = domain_of(host);
    Site *site = g_hash_table_lookup(jar->sites, name);
    if (!site) {
        site = g_new0(Site, 1);
        site->name = g_strdup(name);
        site->cookies = g_ptr_array_new_with_free_func(g_free);
        site->recency.data = site;
        g_hash_table_insert(jar->sites, site->name, site);
    }
    return site;
}

static Cookie *cookie_at(const Site *site, guint index)
{
    return g_ptr_array_index(site->cookies, index);
}

static void insert_cookie(CookieJar *jar, Site *site, guint index, Cookie *cookie)
{
    g_ptr_array_insert(site->cookies, (gint)index, cookie);
    if (cookie->imported)
        return;
    if (site->count++ == 0) {
        g_queue_push_head_link(&jar->by_recency, &site->recency);
        jar->bytes += SITE_OVERHEAD;
    }
    site->bytes += cookie_size(cookie);
    jar->bytes += cookie_size(cookie);
}

static void remove_cookie(CookieJar *jar, Site *site, guint index)
{
    const Cookie *cookie = cookie_at(site, index);
    if (!cookie->imported) {
        site->bytes -= cookie_size(cookie);
        jar->bytes -= cookie_size(cookie);
        if (--site->count == 0) {
            g_queue_unlink(&jar->by_recency, &site->recency);
            jar->bytes -= SITE_OVERHEAD;
        }
    }
    g_ptr_array_remove_index(site->cookies, index);
}

static void remove_expired(CookieJar *jar, Site *site, Usec now)
{
    for (guint i = site->cookies->len; i-- > 0;)
        if (cookie_at(site, i)->expires <= now)
            remove_cookie(jar, site, i);
}

static void remove_least_used(CookieJar *jar, Site *site)
{
    guint least = 0;
    for (guint i = 1; i < site->cookies->len; i++) {
        const Cookie *cookie = cookie_at(site, i);
        const Cookie *rival = cookie_at(site, least);
        if (!cookie->imported && (rival->imported || cookie->trust < rival->trust ||
                                  (cookie->trust == rival->trust && cookie->used < rival->used)))
            least = i;
    }
    remove_cookie(jar, site, least);
}

/* Ends a use of `site`, which may free it. */
static void release_site(CookieJar *jar, Site *site)
{
    if (site->count > 0) {
        g_queue_unlink(&jar->by_recency, &site->recency);
        g_queue_push_head_link(&jar->by_recency, &site->recency);
    } else if (site->cookies->len == 0) {
        g_hash_table_remove(jar->sites, site->name);
    }
}

static void evict_sites(CookieJar *jar)
{
    while (jar->bytes > COOKIE_BYTES_IN_ALL) {
        Site *site = g_queue_peek_tail(&jar->by_recency);
        for (guint i = site->cookies->len; i-- > 0;)
            if (!cookie_at(site, i)->imported)
                remove_cookie(jar, site, i);
        release_site(jar, site);
    }
}

static bool same_identity(const Cookie *a, const Cookie *b)
{
    return span_equal(a->name, b->name) && span_equal(a->path, b->path) &&
           span_equal(a->domain, b->domain) && a->host_only == b->host_only;
}

/* The index of the cookie that `cookie` replaces, or else the one it is to take. */
static guint place_for(const Site *site, const Cookie *cookie)
{
    guint index = 0;
    while (index < site->cookies->len && !same_identity(cookie_at(site, index), cookie) &&
           cookie_at(site, index)->path.length >= cookie->path.length)
        index++;
    return index;
}

/* False if `old` must stay. */
static bool inherit(Cookie *cookie, const Cookie *old)
{
    if (cookie->is_preference && (old->imported || old->trust > cookie->trust))
        return false;
    cookie->imported |= old->imported;
    cookie->trust = MAX(cookie->trust, old->trust);
    cookie->on_trial = old->on_trial;
    cookie->pages_opened = old->pages_opened;
    return true;
}

/* Takes `cookie`; an expired one only removes its namesake. */
static void store(CookieJar *jar, Site *site, Cookie *cookie, Usec now)
{
    const guint index = place_for(site, cookie);
    if (index < site->cookies->len && same_identity(cookie_at(site, index), cookie)) {
        if (!inherit(cookie, cookie_at(site, index))) {
            g_free(cookie);
            return;
        }
        remove_cookie(jar, site, index);
    }
    if (cookie->expires > now)
        insert_cookie(jar, site, index, cookie);
    else
        g_free(cookie);
    while (site->count > COOKIES_PER_SITE || site->bytes > COOKIE_BYTES_PER_SITE)
        remove_least_used(jar, site);
}

/* Plain http may not replace or hide a cookie that was set as Secure. */
static bool shadows_secure(const Site *site, const Cookie *cookie)
{
    for (guint i = 0; i < site->cookies->len; i++) {
        const Cookie *old = cookie_at(site, i);
        if (old->secure && span_equal(old->name, cookie->name) &&
            (cookie_domain_covers(old->domain, cookie->domain) ||
             cookie_domain_covers(cookie->domain, old->domain)) &&
            cookie_path_covers(old->path, cookie->path))
            return true;
    }
    return false;
}

void cookie_jar_receive(CookieJar *jar, const Url *url, const Response *response, Usec now)
{
    /* A server that is busy may hand out a place in its queue, for the retry to show. */
    const bool is_busy = response->status == 429 || response->status == 503;
    cookie_jar_receive_trusted(jar, url, response, is_busy ? COOKIE_NEEDED : COOKIE_FROM_PAGE, now);
}

void cookie_jar_receive_trusted(CookieJar *jar, const Url *url, const Response *response,
                                CookieTrust trust, Usec now)
{
    size_t next = 0;
    Span field = response_next_field(response, SPAN("Set-Cookie"), &next);
    if (!field.data)
        return;
    g_autofree char *host = span_dup(url->host);
    Site *site = find_or_add_site(jar, host);
    remove_expired(jar, site, now);
    for (; field.data; field = response_next_field(response, SPAN("Set-Cookie"), &next)) {
        g_autofree Cookie *cookie = cookie_from_field(field, url, now);
        if (!cookie || (!url->https && shadows_secure(site, cookie)))
            continue;
        cookie->trust = trust;
        cookie->is_preference = cookie->expires > now && cookie_is_preference(cookie, url);
        store(jar, site, g_steal_pointer(&cookie), now);
    }
    release_site(jar, site);
    evict_sites(jar);
}

static bool goes_to(const Cookie *cookie, const Url *url)
{
    return (url->https || !cookie->secure) && cookie_path_covers(cookie->path, url->path) &&
           (cookie->host_only ? span_equal(cookie->domain, url->host)
                              : cookie_domain_covers(cookie->domain, url->host));
}

static void append_pair(GString *header, const Cookie *cookie)
{
    if (header->len > 0)
        g_string_append(header, "; ");
    g_string_append_len(header, cookie->name.data, (gssize)cookie->name.length);
    if (cookie->name.length > 0)
        g_string_append_c(header, '=');
    g_string_append_len(header, cookie->value.data, (gssize)cookie->value.length);
}

static Site *find_site(const CookieJar *jar, const Url *url)
{
    if (g_hash_table_size(jar->sites) == 0)
        return NULL;
    g_autofree char *host = span_dup(url->host);
    return g_hash_table_lookup(jar->sites, domain_of(host));
}

static void put_on_trial(CookieChoice *choice, Cookie *cookie)
{
    cookie->on_trial = true;
    choice->names_hash = memo_key(cookie->name, choice->names_hash);
    choice->has_preference |= cookie->is_preference;
}

static CookieChoice choose(CookieJar *jar, const Url *url, CookieTrust least, size_t trials,
                           Usec now)
{
    CookieChoice choice = {0};
    Site *site = find_site(jar, url);
    if (!site)
        return choice;
    remove_expired(jar, site, now);
    GString *header = g_string_new(NULL);
    for (guint i = 0; i < site->cookies->len; i++) {
        Cookie *cookie = cookie_at(site, i);
        const bool is_needed = cookie->trust == COOKIE_NEEDED;
        if (cookie->trust < least || (!is_needed && trials == 0) || !goes_to(cookie, url))
            continue;
        if (!is_needed) {
            trials--;
            put_on_trial(&choice, cookie);
        }
        choice.has_the_least |= cookie->trust == least;
        cookie->used = now;
        append_pair(header, cookie);
    }
    release_site(jar, site);
    choice.header = g_string_free(header, header->len == 0);
    return choice;
}

char *cookie_jar_header(CookieJar *jar, const Url *url, Usec now)
{
    return choose(jar, url, COOKIE_FROM_PAGE, SIZE_MAX, now).header;
}

CookieChoice cookie_jar_choose(CookieJar *jar, const Url *url, CookieTrust least, Usec now)
{
    return choose(jar, url, least, COOKIES_ON_TRIAL, now);
}

void cookie_jar_note_opened(CookieJar *jar, const Url *url, CookieTrust least)
{
    const Site *site = find_site(jar, url);
    size_t trials = COOKIES_ON_TRIAL;
    for (guint i = 0; site && i < site->cookies->len && trials > 0; i++) {
        Cookie *cookie = cookie_at(site, i);
        if (cookie->trust < least || cookie->trust == COOKIE_NEEDED || !goes_to(cookie, url))
            continue;
        trials--;
        if (cookie->on_trial &&
            (!cookie->is_preference || ++cookie->pages_opened >= PAGES_TO_NEED_A_PREFERENCE))
            cookie->trust = COOKIE_NEEDED;
    }
}

bool cookie_jar_import(CookieJar *jar, Cookie *cookie, Usec now)
{
    Site *site = find_or_add_site(jar, cookie->domain.data);
    cookie->trust = COOKIE_NEEDED;
    store(jar, site, cookie, now);
    const bool fits = site->cookies->len - site->count <= COOKIES_IMPORTED_PER_SITE;
    release_site(jar, site);
    return fits;
}
