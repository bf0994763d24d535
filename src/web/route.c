#include "web/route.h"

#include "web/fragment.h"

Span route_of(Span reference)
{
    Span rest = span_trim(reference);
    span_cut(&rest, '#');
    const Span name = span_cut(&rest, '#');
    const bool is_route = name.length > 1 && (name.data[0] == '/' || name.data[0] == '!') &&
                          !span_equal(name, SPAN("!/"));
    return is_route ? (Span){name.data - 1, name.length + 1} : (Span){0};
}

void route_attach(Span route, GString *buffer, Url *url)
{
    if (!route.data)
        return;
    fragment_append_encoded(buffer, route);
    *url = url_view(span_of_string(buffer));
}

Url route_join(const Url *url, Span route, GString *buffer)
{
    Url joined = *url;
    if (route.data)
        route_attach(route, g_string_assign(buffer, url->text.data), &joined);
    return joined;
}
