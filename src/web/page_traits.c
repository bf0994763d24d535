#include "web/page_traits.h"

enum {
    /* A shell may have a skip link, and links to a privacy notice or to help with JavaScript. */
    MAX_SHELL_LINKS = 3,
    /* Bytes of visible text: "Loading...", or a request to turn JavaScript on. */
    MAX_PLACEHOLDER = 80,
    MAX_NOTICE = 500,
};

typedef enum {
    SIGN_SCRIPT,
    SIGN_MOUNT_POINT,
    SIGN_OWN_CONTENT,
    SIGN_LOADING,
    SIGN_NOTICE,
    SIGN_COUNT
} Sign;

/* Each repeat is bounded, so that a search is linear in the page. */
static const char *const patterns[SIGN_COUNT] = {
    /* One that runs, unlike <script type="application/ld+json">. */
    [SIGN_SCRIPT] = "<script(?![^<>]{0,200}json)[\\s>]",
    /* <div id="root">, any other empty <div id="...">, or an element such as <app-root>. */
    [SIGN_MOUNT_POINT] = ("\\sid=[\"']?_{0,3}(root|app|application|next|nuxt|gatsby)[\"'\\s>]"
                          "|<(div|main)\\s[^<>]{0,200}\\bid=[^<>]{0,200}>\\s{0,200}</"
                          "|<[a-z]{1,30}-[a-z-]{1,30}[\\s>]"),
    [SIGN_OWN_CONTENT] = "<(img|video|audio|object|embed|form|canvas)[\\s>]",
    [SIGN_LOADING] = "^\\W{0,9}(loading|please wait)",
    [SIGN_NOTICE] = ("(enabl|requir|need|activat|turn on|without|allow)[^.]{0,40}javascript"
                     "|javascript[^.]{0,40}(enabl|requir|disabl|aktivier|activ)"),
};

static bool shows(Span text, Sign sign)
{
    static GRegex *regexes[SIGN_COUNT];
    if (!regexes[sign])
        regexes[sign] =
            g_regex_new(patterns[sign], G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    return text.length > 0 &&
           g_regex_match_full(regexes[sign], text.data, (gssize)text.length, 0, 0, NULL, NULL);
}

static bool leads_on(const Link *link)
{
    return (link->kind == LINK_A || link->kind == LINK_FRAME || link->kind == LINK_REFRESH) &&
           !span_has_prefix(link->href, SPAN("#"));
}

/* Stops counting once there are too many for a shell. */
static size_t count_ways_on(const HtmlPage *page)
{
    size_t count = 0;
    for (size_t i = 0; i < page->link_count && count <= MAX_SHELL_LINKS; i++)
        count += leads_on(&page->links[i]);
    return count;
}

bool page_forwards(const HtmlPage *page)
{
    if (count_ways_on(page) > MAX_SHELL_LINKS)
        return false;
    for (size_t i = 0; i < page->link_count; i++)
        if (page->links[i].kind == LINK_REFRESH)
            return true;
    return false;
}

bool page_may_be_shell(const HtmlPage *page, Span body)
{
    return count_ways_on(page) <= MAX_SHELL_LINKS && !page_forwards(page) &&
           shows(body, SIGN_SCRIPT);
}

bool page_is_placeholder(const HtmlPage *page, Span body)
{
    const Span text = page->text;
    if (text.length > MAX_NOTICE)
        return false;
    if (text.length > MAX_PLACEHOLDER)
        return shows(text, SIGN_NOTICE);
    const bool is_blank =
        text.length == 0 && count_ways_on(page) == 0 && !shows(body, SIGN_OWN_CONTENT);
    return is_blank || shows(text, SIGN_NOTICE) || shows(text, SIGN_LOADING);
}

/* A short page with a script is not enough: "<h1>Closed for the winter</h1>" with a visitor counter
 * is all there is. Something must show that the scripts are meant to fill it. */
bool page_is_shell(const HtmlPage *page, Span body)
{
    return page_is_placeholder(page, body) ||
           (page->text.length <= MAX_PLACEHOLDER && shows(body, SIGN_MOUNT_POINT));
}

bool page_forbids_its_links(const HtmlPage *page, bool nofollow)
{
    bool has_links = false;
    for (size_t i = 0; i < page->link_count; i++) {
        if (!leads_on(&page->links[i]))
            continue;
        if (nofollow || !page->links[i].nofollow)
            return nofollow;
        has_links = true;
    }
    return has_links;
}
