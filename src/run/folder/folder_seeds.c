#include "run/folder/folder_seeds.h"

#include "crawl/pipeline/extension.h"
#include "crawl/pipeline/sitemaps.h"

typedef struct {
    Crawl *crawl;
    const FolderServer *server;
    bool has_added_all;
} FolderSeeds;

static void add_seed(G_GNUC_UNUSED const char *name, const char *url, void *user)
{
    Crawl *crawl = user;
    crawl_add_listed_seed(crawl, crawl->now, &(TypedUrl){.url = (char *)url});
}

static void add_if_unread(const char *name, const char *url, void *user)
{
    const FolderSeeds *seeds = user;
    if (!folder_server_has_read(seeds->server, name))
        crawl_add_known_url(seeds->crawl, seeds->crawl->now, &(TypedUrl){.url = (char *)url});
}

/* Files are listed last, so that a page that links call docs/index.html is not read a second time
 * as docs/. */
static Usec work_time(const void *state)
{
    const FolderSeeds *seeds = state;
    return !seeds->has_added_all && crawl_is_idle(seeds->crawl) ? 0 : USEC_NEVER;
}

static void work(void *state)
{
    FolderSeeds *seeds = state;
    if (work_time(seeds) == USEC_NEVER)
        return;
    site_folder_each_page(folder_server_site(seeds->server), add_if_unread, seeds);
    seeds->has_added_all = true;
}

static bool has_file(const SiteFolder *site, const char *text)
{
    const Url url = url_view(span_of(text));
    g_auto(SiteFile) file = site_folder_find(site, &url);
    return file.found == FOUND_FILE;
}

void folder_seeds_attach(Crawl *crawl, const FolderServer *server)
{
    static const Extension hooks = {.free = g_free, .work_time = work_time, .work = work};
    const SiteFolder *site = folder_server_site(server);
    const char *base_url = crawl->settings->base_url;
    const bool has_index = has_file(site, base_url);
    if (has_index)
        add_seed(NULL, base_url, crawl);
    else
        site_folder_each_page(site, add_seed, crawl);

    g_autofree char *sitemap = g_strconcat(base_url, "sitemap.xml", NULL);
    if (has_file(site, sitemap))
        sitemaps_admit(crawl, span_of(sitemap), NULL, NULL);

    FolderSeeds *seeds = g_new(FolderSeeds, 1);
    *seeds = (FolderSeeds){crawl, server, .has_added_all = !has_index};
    extension_attach(crawl, &hooks, seeds);
}
