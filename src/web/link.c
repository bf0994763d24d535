#include "web/link.h"

#include "web/field_syntax.h"

bool link_names_another_page(Span rel)
{
    return field_has_word(rel, SPAN("alternate")) || field_has_word(rel, SPAN("next")) ||
           field_has_word(rel, SPAN("prev"));
}

bool link_is_to_data(const Link *link)
{
    if (link->type.length == 0)
        return false;
    g_autofree char *type = g_ascii_strdown(link->type.data, (gssize)link->type.length);
    return strchr(type, '/') && !strstr(type, "html") && !strstr(type, "pdf");
}

const char *link_kind_name(LinkKind kind)
{
    static const char *const names[] = {"a",         "frame",     "refresh", "redirect",
                                        "canonical", "alternate", "asset"};
    return names[kind];
}

const char *link_region_name(Region region)
{
    static const char *const names[] = {"content", "nav", "header", "footer", "aside"};
    return names[region];
}
