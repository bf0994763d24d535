#include "web/fields.h"

#include "web/date.h"
#include "web/field_syntax.h"
#include "web/refresh.h"

#define MAX_RETRY_AFTER DAYS(365)

static Usec wait_stated(Span value, const Response *response, Usec now)
{
    Usec wait = 0;
    Span rest = value;
    /* A proxy may have joined repeats of the field, as in "120, 120". */
    if (date_take_seconds(&rest, &wait) && (rest.length == 0 || rest.data[0] == ','))
        return wait;
    Usec until = 0;
    if (!date_parse_message(value, &until))
        return -1;
    Usec sent = 0;
    if (!date_parse_message(response_field(response, SPAN("Date")), &sent))
        sent = now;
    return MAX(until - sent, 0);
}

Usec fields_retry_after(const Response *response, Usec now)
{
    Usec longest = -1;
    size_t next = 0;
    for (Span value; (value = response_next_field(response, SPAN("Retry-After"), &next)).data;) {
        const Usec wait = wait_stated(value, response, now);
        longest = MAX(longest, wait);
    }
    return MIN(longest, MAX_RETRY_AFTER);
}

/* A field that is not UTF-8 is read one character a byte, as Fetch reads all of them. */
static char *field_text(Span bytes)
{
    if (g_utf8_validate_len(bytes.data, bytes.length, NULL))
        return span_dup(bytes);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < bytes.length; i++)
        g_string_append_unichar(text, (unsigned char)bytes.data[i]);
    return g_string_free(text, FALSE);
}

/* Unquoted; NULL if absent. Of repeats the first counts (RFC 8288, 3.3). */
static char *parameter_named(Span parameters, Span name)
{
    while (parameters.data) {
        Span value = field_cut(&parameters, ';');
        if (span_equal_nocase(span_trim(span_cut(&value, '=')), name))
            return field_unquote(span_trim(value));
    }
    return NULL;
}

static void collapse_space(char *text)
{
    char *out = g_strstrip(text);
    for (const char *in = text; *in; in++) {
        if (!g_ascii_isspace(*in))
            *out++ = *in;
        else if (!g_ascii_isspace(in[1]))
            *out++ = ' ';
    }
    *out = '\0';
}

typedef void RelationFn(Span target, Span rel, Span type, void *user);

static void read_relation(Span target, Span parameters, RelationFn *on_relation, void *user)
{
    g_autofree char *rel = parameter_named(parameters, SPAN("rel"));
    /* With an "anchor" parameter, the link is from another resource and not from this one. */
    g_autofree char *context = parameter_named(parameters, SPAN("anchor"));
    if (!rel || (context && context[0] != '\0' && context[0] != '#'))
        return;
    collapse_space(rel);
    g_autofree char *type = parameter_named(parameters, SPAN("type"));
    on_relation(target, span_of(rel), span_of(type), user);
}

static void read_link_field(Span value, RelationFn *on_relation, void *user)
{
    g_autofree char *text = field_text(value);
    for (Span rest = span_of(text); rest.data;) {
        rest = span_trim(rest);
        Span target = {0};
        if (span_has_prefix(rest, SPAN("<"))) {
            rest = span_slice(rest, 1, rest.length);
            target = span_cut(&rest, '>');
        }
        const Span parameters = field_cut(&rest, ',');
        if (target.data)
            read_relation(target, parameters, on_relation, user);
    }
}

static void each_relation(const Response *response, RelationFn *on_relation, void *user)
{
    size_t next = 0;
    for (Span value; (value = response_next_field(response, SPAN("Link"), &next)).data;)
        read_link_field(value, on_relation, user);
}

typedef struct {
    Span rel;
    char *target;
} Search;

static void match_relation(Span target, Span rel, G_GNUC_UNUSED Span type, void *user)
{
    Search *search = user;
    if (!search->target && field_has_word(rel, search->rel))
        search->target = span_dup(target);
}

char *fields_link_target(const Response *response, Span rel)
{
    Search search = {.rel = rel};
    each_relation(response, match_relation, &search);
    return search.target;
}

typedef struct {
    FieldsLinkFn *on_link;
    void *user;
} Listener;

static void report_link(Span target, Span rel, Span type, void *user)
{
    Link link = {.href = target, .anchor = SPAN(""), .rel = rel, .type = type};
    link.nofollow = field_has_word(rel, SPAN("nofollow"));
    if (field_has_word(rel, SPAN("canonical")))
        link.kind = LINK_CANONICAL;
    else if (link_names_another_page(rel) && !field_has_word(rel, SPAN("stylesheet")))
        link.kind = LINK_ALTERNATE;
    else
        return;
    const Listener *listener = user;
    listener->on_link(&link, listener->user);
}

void fields_links(const Response *response, FieldsLinkFn *on_link, void *user)
{
    each_relation(response, report_link, &(Listener){on_link, user});

    const Span target = refresh_target(response_field(response, SPAN("Refresh")));
    if (!target.data)
        return;
    g_autofree char *href = field_text(target);
    const Link link = {
        .href = span_of(href), .anchor = SPAN(""), .rel = SPAN(""), .kind = LINK_REFRESH};
    on_link(&link, user);
}

bool fields_location(const Response *response, const Url *base, GString *buffer, Url *url)
{
    const Span value = response_field(response, SPAN("location"));
    if (!value.data || g_utf8_validate_len(value.data, value.length, NULL))
        return value.data && url_parse(value, base, NULL, buffer, url);
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (size_t i = 0; i < value.length; i++) {
        const unsigned char byte = (unsigned char)value.data[i];
        g_string_append_printf(escaped, byte < 0x80 ? "%c" : "%%%02X", byte);
    }
    return url_parse(span_of_string(escaped), base, NULL, buffer, url);
}
