#include "web/link.h"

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
