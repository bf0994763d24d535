#include "web/resources/list.h"

enum {
    CHUNK_BYTES = 4096
};

ResourceList *resource_list_new(void)
{
    ResourceList *list = g_new0(ResourceList, 1);
    list->links = g_array_new(FALSE, FALSE, sizeof(Link));
    list->strings = g_string_chunk_new(CHUNK_BYTES);
    return list;
}

void resource_list_free(ResourceList *list)
{
    g_array_unref(list->links);
    g_string_chunk_free(list->strings);
    g_free(list);
}

void resource_list_empty(ResourceList *list)
{
    g_array_set_size(list->links, 0);
    g_string_chunk_clear(list->strings);
    list->region = REGION_CONTENT;
    list->is_cut = false;
}

static bool needs_request(Span href)
{
    const Span scheme = span_slice(href, 0, MIN(href.length, strlen("data:")));
    return href.length > 0 && href.data[0] != '#' && !span_equal_nocase(scheme, SPAN("data:"));
}

void resource_list_add(ResourceList *list, Span href)
{
    href = span_trim(href);
    if (!needs_request(href))
        return;
    if (list->links->len == RESOURCES_MAX) {
        list->is_cut = true;
        return;
    }
    const char *copy = g_string_chunk_insert_len(list->strings, href.data, (gssize)href.length);
    const Link link = {
        .href = {copy, href.length},
        .anchor = SPAN(""),
        .rel = SPAN(""),
        .kind = LINK_ASSET,
        .region = list->region,
    };
    g_array_append_val(list->links, link);
}
