#include "web/url_map.h"

#include "base/error.h"
#include "web/url.h"

enum {
    MAX_PAIRS = 1000
};

struct UrlMap {
    GPtrArray *olds;
    GPtrArray *news;
};

UrlMap *url_map_new(void)
{
    UrlMap *map = g_new(UrlMap, 1);
    *map = (UrlMap){g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    return map;
}

void url_map_free(UrlMap *map)
{
    g_ptr_array_unref(map->olds);
    g_ptr_array_unref(map->news);
    g_free(map);
}

static char *read_prefix(Span text, GError **error)
{
    g_auto(TypedUrl) typed = {0};
    if (!url_parse_typed(text, &typed, error))
        return NULL;
    if (typed.bare)
        error_set(error, ERROR_USAGE, "begin both URLs with https:// or http://");
    return typed.bare ? NULL : g_steal_pointer(&typed.url);
}

/* The old URL may hold an equals sign of its own, as in "https://old.example/?p=7=https://...". */
static const char *find_separator(const char *pair)
{
    const char *before_url = strcasestr(pair, "=http");
    return before_url ? before_url : strchr(pair, '=');
}

bool url_map_add(UrlMap *map, const char *pair, GError **error)
{
    const char *separator = find_separator(pair);
    if (!separator)
        return error_usage(error,
                           "expected OLD=NEW, as in https://old.example/=https://new.example/");
    if (map->olds->len == MAX_PAIRS)
        return error_usage(error, "there can be at most %d pairs", MAX_PAIRS);
    g_autofree char *old = read_prefix((Span){pair, (size_t)(separator - pair)}, error);
    g_autofree char *new = old ? read_prefix(span_of(separator + 1), error) : NULL;
    if (!new)
        return false;
    g_ptr_array_add(map->olds, g_steal_pointer(&old));
    g_ptr_array_add(map->news, g_steal_pointer(&new));
    return true;
}

bool url_map_is_empty(const UrlMap *map)
{
    return map->olds->len == 0;
}

/* "/blog" covers "/blog", "/blog/a" and "/blog?page=2", but not "/blogroll". */
static bool covers(const char *prefix, const char *url)
{
    const size_t length = strlen(prefix);
    return strncmp(url, prefix, length) == 0 &&
           (!g_ascii_isalnum(prefix[length - 1]) || strchr("/?#&", url[length]));
}

/* Puts one slash between the two, whichever of the prefixes was typed with one. */
static char *replace_prefix(const char *old, const char *new, const char *url)
{
    const char *rest = url + strlen(old);
    const bool lost_slash = g_str_has_suffix(old, "/") && g_ascii_isalnum(new[strlen(new) - 1]);
    const bool has_two = g_str_has_suffix(new, "/") && !g_str_has_suffix(old, "/") && *rest == '/';
    return g_strconcat(new, lost_slash && *rest ? "/" : "", rest + has_two, NULL);
}

char *url_map_apply(const UrlMap *map, const char *url)
{
    const char *old = NULL;
    const char *new = NULL;
    for (guint i = 0; i < map->olds->len; i++) {
        const char *prefix = map->olds->pdata[i];
        if (covers(prefix, url) && (!old || strlen(prefix) > strlen(old))) {
            old = prefix;
            new = map->news->pdata[i];
        }
    }
    return old ? replace_prefix(old, new, url) : NULL;
}
