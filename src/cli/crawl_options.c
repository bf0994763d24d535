#include "cli/crawl_options.h"

#include "crawl/settings.h"

const Option crawl_seed_options[] = {
    OPTION_HEADING("Seeds and resuming"),
    {"input", "FILE",
     "Read seeds from a list: text or CSV, gzipped or not; - is standard input. Repeatable.", 'i'},
    {"known-urls", "FILE", "Also fetch the URLs of this list, where they are in scope.", 0},
    {"add", NULL, "Add these seeds to the crawl in the database.", 0},
    {"fresh", NULL,
     "Empty the database and start over: with these seeds and options or, given no seeds, with the "
     "stored ones.",
     0},
    {"retry-failed", NULL, "Queue again what got no response or only part of one, a 5xx or a 429.",
     0},
    {"cluster", "URL",
     "Work as one node of the crawl at redis://HOST:PORT/NAME: see evcrawl-cluster(7).", 0},
    {0},
};

const Option crawl_setting_options[] = {
    OPTION_HEADING("What to fetch"),
    {"base-url", "URL",
     "The address at which a folder, given as the seed ./FOLDER, will be served.", 0},
    {"scope", "host|domain|prefix|any",
     "What to fetch: each seed's host and port, with or without www. (the default); its whole "
     "domain; what lies under its folder; or everything.",
     0},
    {"include", "RE", "Fetch only URLs that match this regular expression. Repeatable.", 0},
    {"exclude", "RE", "Fetch no URL that matches. Repeatable; wins over --include.", 0},
    {"sitemap", "URL", "Read this sitemap too, besides those in robots.txt. Repeatable.", 0},
    {"check", "external,assets,fragments,seo,all",
     "Also check links that leave the scope; images, scripts and styles; links to places within "
     "pages; or the markup and headers of pages. See evcrawl-audit(1).",
     0},
    {"render", "auto|always",
     "Run each page's scripts in Chromium: where that seems to add something, or everywhere. See "
     "evcrawl-render(7).",
     0},
    {"browser", "FILE", "The Chromium for --render. Never stored. Default: the one on the PATH.",
     0},
    {"follow-nofollow", NULL, "Follow nofollow links too. robots.txt is still obeyed.", 0},
    {"strip-param", "NAME",
     "Drop this parameter from links, like the session and tracking ones. Repeatable.", 0},
    {"keep-param", "NAME", "Never drop this parameter. Repeatable; wins over --strip-param.", 0},
    {"not-trap", "RE",
     "Exempt matching URLs from the trap rules, and release those cut. Repeatable.", 0},
    {"strategy", "bfs|dfs|indegree|random|opic", "The order of each host's queue. Default: bfs.",
     0},
    OPTION_HEADING("Limits"),
    {"max-pages", "N", "Stop after N pages, redirects and error pages included.", 0},
    {"max-pages-per-host", "N", "The same for each host.", 0},
    {"max-depth", "N", "Fetch nothing that is more than N clicks from a seed.", 0},
    {"max-time", "TIME", "Stop each run after this long. recrawl --forever ignores a stored one.",
     0},
    {"max-size", "SIZE", "Read this much of a decoded page at most. Default: 16M.", 0},
    {"timeout", "TIME", "The limit for a whole transfer. Default: 60s.", 0},
    OPTION_HEADING("Speed and politeness"),
    {"delay", "TIME",
     "The least time between the starts of two requests to a host. A larger Crawl-delay wins. "
     "Default: 1s.",
     0},
    {"ip-delay", "TIME", "The same for all hosts on one address. Default: a tenth of --delay.", 0},
    {"host-connections", "N", "Transfers at once to one host. Default: 1.", 0},
    {"connections", "N", "Transfers at once in all. Default: 2000.", 0},
    {"ignore-robots", NULL,
     "For your own site: disregard robots rules and nofollow on the hosts of typed seeds. Pacing "
     "stays.",
     0},
    {"user-agent", "TEXT", "The User-Agent header. Default: evcrawl/VERSION.", 0},
    {"contact", "TEXT", "A URL or mail address to add to the User-Agent header.", 0},
    OPTION_HEADING("What to keep"),
    {"text", NULL, "Keep each page's visible text.", 0},
    {"content", NULL,
     "Keep each page's main content, as text and as Markdown: see evcrawl-content(7).", 0},
    {"extract", "NAME=SELECTOR[@ATTRIBUTE]",
     "Keep the text, or that attribute, of each match of a CSS selector. Repeatable.", 0},
    {"stream", NULL, "Print each page as a line of JSON, once it is saved.", 0},
    {"warc", "FILE",
     "Archive the pages, with their images, scripts and styles, in this WARC file, such as "
     "site.warc.gz.",
     0},
    {"warc-size", "SIZE", "Begin the next WARC file after this much. Default: 1G.", 0},
    OPTION_HEADING("Logging in"),
    {"cookies", "FILE", "Start with the cookies of a Netscape cookies.txt. Never stored.", 0},
    {"header", "LINE",
     "Send 'Name: value' to the hosts of typed seeds; @FILE reads lines from a file. Repeatable; "
     "never stored.",
     0},
    {"user", "NAME:PASSWORD",
     "Basic authentication for the hosts of typed seeds; @FILE reads it from a file. Never stored.",
     0},
    OPTION_HEADING("Network"),
    {"proxy", "URL", "Use this proxy, not the one in http_proxy or https_proxy.", 0},
    {"dns-server", "ADDR[:PORT]", "Ask this name server, not the system's.", 0},
    {"cacert", "FILE", "Trust these certificates, not the system's.", 0},
    {"allow-private", NULL, "Fetch from any loopback, private or link-local address.", 0},
    OPTION_HEADING("Other"),
    {"forget", "OPTION", "Drop a stored option, as in --forget max-pages. Repeatable.", 0},
    {"parser", "auto|gumbo", "gumbo turns the fast path off, for the same results. Default: auto.",
     0},
    {0},
};

GPtrArray *crawl_options_given(const Args *args)
{
    GPtrArray *list = setting_list_new();
    for (guint i = 0; i < args->given->len; i++) {
        const GivenOption *given = &g_array_index(args->given, GivenOption, i);
        const char *name = given->option->name;
        /* A resume may run in another folder. */
        const bool is_path = g_str_equal(name, "cacert") || g_str_equal(name, "warc");
        g_autofree char *path = is_path ? g_canonicalize_filename(given->value, NULL) : NULL;
        if (setting_exists(name) || g_str_equal(name, "forget"))
            setting_list_add(list, name, path ? path : given->value);
    }
    return list;
}
