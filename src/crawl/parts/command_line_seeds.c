#include "crawl/parts/command_line_seeds.h"

#include "base/hash.h"
#include "store/inputs.h"
#include "store/schema.h"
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

struct CommandLineSeeds {
    Db *db;
    const Settings *settings;
    GHashTable *by_host; /* to an array that owns the seeds; those with a password come first */
    GHashTable *by_url;
    bool any_new;
    bool has_secrets;
};

static TypedSeed *add_seed(CommandLineSeeds *all, const char *url, bool bare)
{
    g_autofree char *host = span_dup(url_view(span_of(url)).host);
    GPtrArray *seeds = g_hash_table_lookup(all->by_host, host);
    if (!seeds) {
        seeds = g_ptr_array_new_with_free_func(seed_free);
        g_hash_table_insert(all->by_host, g_steal_pointer(&host), seeds);
    }
    TypedSeed *seed = g_new0(TypedSeed, 1);
    seed->url = g_strdup(url);
    seed->bare = bare;
    g_ptr_array_add(seeds, seed);
    g_hash_table_insert(all->by_url, seed->url, seed);
    return seed;
}

static void add_stored(const char *url, bool bare, const char *addresses, void *all)
{
    add_seed(all, url, bare)->addresses = g_strdup(addresses);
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

static void add_typed(CommandLineSeeds *all, const TypedUrl *typed)
{
    TypedSeed *seed = g_hash_table_lookup(all->by_url, typed->url);
    if (!seed) {
        seed = add_seed(all, typed->url, typed->bare);
        inputs_write_typed_seed(all->db, seed->url, seed->bare, NULL);
        all->any_new = true;
    }
    if (typed->credentials && !seed->credentials) {
        seed->credentials = g_strdup(typed->credentials);
        all->has_secrets = true;
        db_set_meta(all->db, META_SEED_PASSWORD, true);
    }
}

CommandLineSeeds *command_line_seeds_new(Db *db, const Settings *settings, const GPtrArray *typed)
{
    CommandLineSeeds *all = g_new(CommandLineSeeds, 1);
    *all = (CommandLineSeeds){
        .db = db,
        .settings = settings,
        .by_host = g_hash_table_new_full(hash_string, g_str_equal, g_free,
                                         (GDestroyNotify)g_ptr_array_unref),
        .by_url = g_hash_table_new(hash_string, g_str_equal),
        .has_secrets = settings->headers->len > 0 || settings->user || settings->cookies_file,
    };
    inputs_each_typed_seed(db, add_stored, all);
    for (guint i = 0; i < typed->len; i++)
        add_typed(all, typed->pdata[i]);
    all->has_secrets |= g_hash_table_find(all->by_url, logs_in, NULL) != NULL;
    g_hash_table_foreach(all->by_host, put_passwords_first, NULL);
    return all;
}

void command_line_seeds_free(CommandLineSeeds *all)
{
    g_hash_table_unref(all->by_url);
    g_hash_table_unref(all->by_host);
    g_free(all);
}

bool command_line_seeds_any_new(const CommandLineSeeds *all)
{
    return all->any_new;
}

bool command_line_seeds_have_secrets(const CommandLineSeeds *all)
{
    return all->has_secrets;
}

static const GPtrArray *seeds_of(const CommandLineSeeds *all, const char *host)
{
    static const GPtrArray none;
    const GPtrArray *seeds = g_hash_table_lookup(all->by_host, host);
    return seeds ? seeds : &none;
}

bool command_line_seeds_have_host(const CommandLineSeeds *all, const char *host)
{
    return seeds_of(all, host)->len > 0;
}

void command_line_seeds_add_alias(CommandLineSeeds *all, const Url *url, const Url *alias)
{
    if (g_hash_table_contains(all->by_url, url->text.data))
        add_typed(all, &(TypedUrl){.url = (char *)alias->text.data, .bare = true});
}

static char *join_addresses(const AddressList *addresses)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < addresses->count; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "", address_text(&addresses->items[i]).text);
    return g_string_free(text, FALSE);
}

bool command_line_seeds_pin(CommandLineSeeds *all, const char *host, const AddressList *addresses)
{
    bool any_pinned = false;
    const GPtrArray *seeds = seeds_of(all, host);
    for (guint i = 0; i < seeds->len; i++) {
        TypedSeed *seed = seeds->pdata[i];
        if (seed->addresses)
            continue;
        seed->addresses = join_addresses(addresses);
        inputs_write_typed_seed(all->db, seed->url, seed->bare, seed->addresses);
        any_pinned = true;
    }
    return any_pinned;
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

bool command_line_seeds_open(const CommandLineSeeds *all, const char *host, const Url *url,
                             const Address *address)
{
    const GPtrArray *seeds = seeds_of(all, host);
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
static const TypedSeed *trusting_seed(const CommandLineSeeds *all, const char *host, const Url *url)
{
    const GPtrArray *seeds = seeds_of(all, host);
    for (guint i = 0; i < seeds->len; i++)
        if (may_get_secrets(seeds->pdata[i], url))
            return seeds->pdata[i];
    return NULL;
}

bool command_line_seeds_trust(const CommandLineSeeds *all, const char *host, const Url *url)
{
    return trusting_seed(all, host, url) != NULL;
}

char **command_line_seeds_headers(const CommandLineSeeds *all, const char *host, const Url *url,
                                  const char *cookies)
{
    const TypedSeed *seed = all->has_secrets ? trusting_seed(all, host, url) : NULL;
    if (!cookies && !seed)
        return NULL;

    GPtrArray *lines = g_ptr_array_new();
    g_autoptr(GString) cookie = g_string_new(cookies);
    if (seed)
        add_secrets(all->settings, seed->credentials ? seed->credentials : all->settings->user,
                    lines, cookie);
    if (cookie->len > 0)
        g_ptr_array_add(lines, g_strconcat("Cookie: ", cookie->str, NULL));
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}
