/* A crawl's settings: the options as typed, and what they mean. */
#pragma once

#include "base/clock.h"
#include "frontier/strategy.h"
#include "store/db/db.h"

#define NO_LIMIT INT64_MAX

/* Where a folder is taken to be served without --base-url. No host can have this name. */
#define FOLDER_DEFAULT_URL "https://folder.invalid/"

typedef struct {
    char *name;
    char *value;
} Setting;

/* An array of Setting. */
GPtrArray *setting_list_new(void);
void setting_list_add(GPtrArray *list, const char *name, const char *value);
GPtrArray *setting_list_read(Db *db);

/* What a resumed crawl runs with: `given` replaces the `stored` options of the same name, and its
 * "forget" entries drop them. A secret that the crawl had must be given again or dropped. */
GPtrArray *setting_list_merge(const GPtrArray *stored, const GPtrArray *given, GError **error);

/* Its value, or what stands for that of a secret. */
const char *setting_shown_value(const Setting *setting);

/* Of a secret, only the option's name is written. */
void setting_list_write(const GPtrArray *list, Db *db);

/* Whether the lists differ in the option of that name or, for NULL, in any that decides which URLs
 * are left out. */
bool setting_lists_differ(const GPtrArray *a, const GPtrArray *b, const char *name);

/* Whether an option of this name is kept with the crawl. */
bool setting_exists(const char *name);

typedef enum {
    SCOPE_HOST,
    SCOPE_DOMAIN,
    SCOPE_PREFIX,
    SCOPE_ANY,
} ScopeMode;

typedef enum {
    RENDER_NEVER,
    RENDER_AUTO,
    RENDER_ALWAYS,
} RenderMode;

enum {
    CHECK_EXTERNAL = 1 << 0,
    CHECK_ASSETS = 1 << 1,
    CHECK_FRAGMENTS = 1 << 2,
    CHECK_SEO = 1 << 3,
    CHECK_ALL = (1 << 4) - 1,
};

typedef struct {
    GPtrArray *list; /* which these were made from, and whose strings they borrow */

    const char *folder; /* an absolute path, if the site is read from disk */
    char *base_url;     /* where that is served; it ends in a slash */

    ScopeMode scope;
    GPtrArray *includes; /* of GRegex, like the next two */
    GPtrArray *excludes;
    GPtrArray *not_traps;
    int64_t max_pages;
    int64_t max_pages_per_host;
    int64_t max_depth;
    Usec max_time;
    int64_t max_size;
    bool ignore_robots;
    bool follow_nofollow;
    bool allow_private;
    unsigned check;
    RenderMode render;
    GPtrArray *sitemaps;     /* of URLs */
    GPtrArray *strip_params; /* of parameter names, like the next */
    GPtrArray *keep_params;

    Usec delay;
    Usec ip_delay;
    int64_t host_connections;
    int64_t connections;
    Usec timeout;
    Strategy strategy;

    const char *user_agent;
    const char *contact;
    const char *dns_server;
    const char *ca_file;
    const char *proxy;
    const char *cluster;
    GPtrArray *headers; /* of "Name: value" */
    const char *user;
    const char *cookies_file;

    int64_t budget; /* revisits a day; NO_LIMIT stands for one a page */
    Usec max_interval;

    bool text;
    bool content;
    GPtrArray *extracts; /* of ExtractField */
    bool stream;
    bool gumbo_only;

    const char *warc; /* an absolute path */
    int64_t warc_size;
} Settings;

/* A usage error names the option. Secrets that were stored without their value are passed over. */
Settings *settings_new(GPtrArray *list, GError **error);
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)

/* Whether the URL lies at or under the base URL of a folder, and so is read from disk. */
bool settings_is_in_folder(const Settings *settings, Span url);

/* The first of `regexes` that matches anywhere in `text`, or NULL. */
const GRegex *settings_first_match(const GPtrArray *regexes, Span text);

/* Whether the images, scripts, styles and frames of pages are downloaded whole, for a replay. */
static inline bool settings_keep_requisites(const Settings *settings)
{
    return settings->warc != NULL;
}

/* Whether they are at least looked for. */
static inline bool settings_want_requisites(const Settings *settings)
{
    return settings->check & CHECK_ASSETS || settings_keep_requisites(settings);
}

/* The route of a reference (see web/route.h), if routes are pages in this crawl; or absent. */
Span settings_route_of(const Settings *settings, Span reference);

/* Whether links can bring in subdomains without end, which then share their trap patterns. */
static inline bool settings_join_subdomains(const Settings *settings)
{
    return settings->scope == SCOPE_DOMAIN || settings->scope == SCOPE_ANY;
}
