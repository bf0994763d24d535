#include "crawl/typed.h"

#include "base/hash.h"
#include "store/inputs.h"
#include "web/unsafe.h"

typedef struct {
    char *url;
    bool bare;
    char *addresses;   /* separated by spaces; NULL until it has resolved */
    char *credentials; /* from the URL, as typed in this run */
} TypedSeed;

static void seed_free(gpointer pointer)
{
    TypedSeed *seed = pointer;
    g_free(seed->url);
    g_free(seed->addresses);
    g_free(seed->credentials);
    g_free(seed);
}

typedef struct {
    GHashTable *by_host; /* owns the seeds */
    GHashTable *by_url;
} Gathering;

static TypedSeed *add_seed(const Gathering *gathering, const char *url, bool bare)
{
    g_autofree char *host = span_dup(url_view(span_of(url)).host);
    GPtrArray *seeds = g_hash_table_lookup(gathering->by_host, host);
    if (!seeds) {
        seeds = g_ptr_array_new_with_free_func(seed_free);
        g_hash_table_insert(gathering->by_host, g_steal_pointer(&host), seeds);
    }
    TypedSeed *seed = g_new0(TypedSeed, 1);
    seed->url = g_strdup(url);
    seed->bare = bare;
    g_ptr_array_add(seeds, seed);
    if (gathering->by_url)
        g_hash_table_insert(gathering->by_url, seed->url, seed);
    return seed;
}

static void add_stored(const char *url, bool bare, const char *addresses, void *gathering)
{
    add_seed(gathering, url, bare)->addresses = g_strdup(addresses);
}

static int by_password(gconstpointer a, gconstpointer b)
{
    return !(*(const TypedSeed *const *)a)->credentials -
           !(*(const TypedSeed *const *)b)->credentials;
}

static void put_passwords_first(G_GNUC_UNUSED gpointer host, gpointer seeds,
                                G_GNUC_UNUSED gpointer user)
{
    g_ptr_array_sort(seeds, by_password);
}

/* A link such as /login?token=... logs the crawl in, as a password would. */
static gboolean logs_in(gpointer url, G_GNUC_UNUSED gpointer seed, G_GNUC_UNUSED gpointer user)
{
    const Url view = url_view(span_of(url));
    return view.query.data && unsafe_hazards(&view) & HAZARD_TOKEN;
}

bool typed_init(Crawl *crawl)
{
    const Settings *settings = crawl->settings;
    crawl->has_secrets = settings->headers->len > 0 || settings->user || settings->cookies_file;
    crawl->typed =
        g_hash_table_new_full(hash_string, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_url = g_hash_table_new(hash_string, g_str_equal);
    Gathering gathering = {crawl->typed, by_url};
    inputs_each_typed_seed(crawl->db, add_stored, &gathering);

    bool any_new = false;
    for (guint i = 0; i < crawl->setup.typed_seeds->len; i++) {
        const TypedUrl *typed = crawl->setup.typed_seeds->pdata[i];
        TypedSeed *seed = g_hash_table_lookup(by_url, typed->url);
        if (!seed) {
            seed = add_seed(&gathering, typed->url, typed->bare);
            inputs_write_typed_seed(crawl->db, seed->url, seed->bare, NULL);
            any_new = true;
        }
        if (typed->credentials && !seed->credentials) {
            seed->credentials = g_strdup(typed->credentials);
            crawl->has_secrets = true;
            db_set_meta(crawl->db, META_SEED_PASSWORD, true);
        }
    }
    crawl->has_secrets |= g_hash_table_find(by_url, logs_in, NULL) != NULL;
    g_hash_table_foreach(crawl->typed, put_passwords_first, NULL);
    return any_new;
}

static const GPtrArray *seeds_of(const Crawl *crawl, const Site *site)
{
    static const GPtrArray none;
    const GPtrArray *seeds = g_hash_table_lookup(crawl->typed, site->name);
    return seeds ? seeds : &none;
}

bool typed_has_host(const Crawl *crawl, const Site *site)
{
    return seeds_of(crawl, site)->len > 0;
}

static const TypedSeed *find_seed(const Crawl *crawl, const Url *url)
{
    g_autofree char *host = span_dup(url->host);
    const GPtrArray *seeds = g_hash_table_lookup(crawl->typed, host);
    for (guint i = 0; seeds && i < seeds->len; i++)
        if (g_str_equal(((const TypedSeed *)seeds->pdata[i])->url, url->text.data))
            return seeds->pdata[i];
    return NULL;
}

void typed_add_alias(Crawl *crawl, const Url *url, const Url *alias)
{
    /* The nodes of a cluster must agree on their typed seeds. */
    if (crawl->node || !find_seed(crawl, url) || find_seed(crawl, alias))
        return;
    add_seed(&(Gathering){.by_host = crawl->typed}, alias->text.data, true);
    inputs_write_typed_seed(crawl->db, alias->text.data, true, NULL);
}

static char *join_addresses(const AddressList *addresses)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < addresses->count; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "", address_text(&addresses->items[i]).text);
    return g_string_free(text, FALSE);
}

void typed_pin_addresses(Crawl *crawl, const Site *site, const AddressList *addresses)
{
    const GPtrArray *seeds = seeds_of(crawl, site);
    for (guint i = 0; i < seeds->len; i++) {
        TypedSeed *seed = seeds->pdata[i];
        if (seed->addresses)
            continue;
        seed->addresses = join_addresses(addresses);
        inputs_write_typed_seed(crawl->db, seed->url, seed->bare, seed->addresses);
        crawl_commit_within(crawl, URGENT_COMMIT);
    }
}

static bool has_own_port(const Url *url)
{
    return url->port == (url->https ? 443 : 80);
}

static bool lists_address(const char *addresses, const Address *address)
{
    const AddressText wanted = address_text(address);
    for (Span rest = span_of(addresses); rest.data;)
        if (span_equal(span_cut(&rest, ' '), span_of(wanted.text)))
            return true;
    return false;
}

bool typed_opens(const Crawl *crawl, const Site *site, const Url *url, const Address *address)
{
    const GPtrArray *seeds = seeds_of(crawl, site);
    for (guint i = 0; i < seeds->len; i++) {
        const TypedSeed *seed = seeds->pdata[i];
        const Url seed_url = url_view(span_of(seed->url));
        const bool same_port = seed_url.port == url->port ||
                               (seed->bare && has_own_port(&seed_url) && has_own_port(url));
        if (same_port && lists_address(seed->addresses, address))
            return true;
    }
    return false;
}

/* Another port may be another owner's server, and http is open to anyone on the way. */
static bool may_get_secrets(const TypedSeed *seed, const Url *url)
{
    const Url seed_url = url_view(span_of(seed->url));
    const bool same_port =
        seed_url.port == url->port || (has_own_port(&seed_url) && has_own_port(url));
    return same_port && (url->https || !seed_url.https);
}

static void add_secrets(const Settings *settings, const char *credentials, GPtrArray *lines,
                        GString *cookie)
{
    const Span cookie_name = SPAN("cookie:");
    for (guint i = 0; i < settings->headers->len; i++) {
        const char *line = settings->headers->pdata[i];
        if (g_ascii_strncasecmp(line, cookie_name.data, cookie_name.length) == 0)
            g_string_append_printf(cookie, "%s%.*s", cookie->len ? "; " : "",
                                   SPAN_ARGS(span_trim(span_of(line + cookie_name.length))));
        else
            g_ptr_array_add(lines, g_strdup(line));
    }
    if (credentials) {
        g_autofree char *encoded =
            g_base64_encode((const guchar *)credentials, strlen(credentials));
        g_ptr_array_add(lines, g_strconcat("Authorization: Basic ", encoded, NULL));
    }
}

/* The first seed whose secrets may go to `url`, so one with a password if there is such. */
static const TypedSeed *trusting_seed(const Crawl *crawl, const Site *site, const Url *url)
{
    const GPtrArray *seeds = seeds_of(crawl, site);
    for (guint i = 0; i < seeds->len; i++)
        if (may_get_secrets(seeds->pdata[i], url))
            return seeds->pdata[i];
    return NULL;
}

bool typed_is_logged_in(Crawl *crawl, const Site *site, const Url *url)
{
    g_autofree char *cookies =
        cookie_jar_choose(crawl->setup.cookies, url, COOKIE_NEEDED, crawl->now).header;
    return cookies || trusting_seed(crawl, site, url);
}

char **typed_headers(Crawl *crawl, const Job *job)
{
    const Site *site = job->site;
    const Url *url = &job->request.url;
    /* A robots.txt follows its redirects at once, so it passes a gate as a browser does. */
    const CookieTrust least =
        job->origin && job->hops > 0 ? COOKIE_FROM_PAGE : gates_least_trust(crawl->gates, job->id);
    g_autofree char *from_jar =
        cookie_jar_choose(crawl->setup.cookies, url, least, crawl->now).header;
    const TypedSeed *seed = crawl->has_secrets ? trusting_seed(crawl, site, url) : NULL;
    if (!from_jar && !seed)
        return NULL;

    GPtrArray *lines = g_ptr_array_new();
    g_autoptr(GString) cookie = g_string_new(from_jar);
    if (seed)
        add_secrets(crawl->settings, seed->credentials ? seed->credentials : crawl->settings->user,
                    lines, cookie);
    if (cookie->len > 0)
        g_ptr_array_add(lines, g_strconcat("Cookie: ", cookie->str, NULL));
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}
