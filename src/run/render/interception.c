#include "run/render/interception.h"

/* The sandbox directive turns off forms, dialogs, pop-ups and downloads. A frame is a link, and is
 * crawled as a page of its own. */
#define PAGE_POLICY                                                                                \
    "sandbox allow-scripts allow-same-origin; frame-src 'none'; worker-src 'none'; "               \
    "object-src 'none'; media-src 'none'; font-src 'none'; manifest-src 'none'; "                  \
    "connect-src http: https: data: blob:"

/* The fetcher sets these itself, or they would change what the request means. */
#define OWN_REQUEST_FIELDS                                                                         \
    "^(host|cookie|user-agent|referer|range|connection|content-length|te|upgrade.*|expect|"        \
    "transfer-encoding|accept-(encoding|language)|(sec|if|proxy)-.*|x-(http-)?method.*)$"

#define TOKEN "^[-!#$%&'*+.^_`|~0-9a-z]+\\z"

/* These would leave state in the browser, or have it make requests. */
#define HIDDEN_RESPONSE_FIELDS                                                                     \
    "^(set-cookie|link|alt-svc|refresh|nel|report.*|clear-site-data|cache-control|pragma|vary|"    \
    "age|date|expires|strict-transport-security|www-authenticate)$"

static bool matches(GRegex **regex, const char *pattern, Span name)
{
    if (!*regex)
        *regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return g_regex_match_full(*regex, name.data, (gssize)name.length, 0, 0, NULL, NULL);
}

static bool is_token(Span name)
{
    static GRegex *token;
    return matches(&token, TOKEN, name);
}

static json_t *headers_of(const json_t *paused)
{
    return json_object_get(json_object_get(paused, "request"), "headers");
}

static Wish wish_of_preflight(const json_t *paused)
{
    const char *method = devtools_text(headers_of(paused), "Access-Control-Request-Method");
    if (g_str_equal(method, "GET"))
        return WANTS_LEAVE_TO_GET;
    return g_str_equal(method, "POST") ? WANTS_LEAVE_TO_POST : WANTS_NOTHING_NEEDED;
}

Wish interception_wish(const json_t *paused)
{
    const char *type = devtools_text(paused, "resourceType");
    const char *method = devtools_text(json_object_get(paused, "request"), "method");
    const bool is_get = g_str_equal(method, "GET");
    if (json_object_get(headers_of(paused), "Sec-Purpose"))
        return WANTS_NOTHING_NEEDED;
    if (g_str_equal(method, "OPTIONS"))
        return wish_of_preflight(paused);
    if (is_get && g_str_equal(type, "Document"))
        return WANTS_DOCUMENT;
    if (is_get && (g_str_equal(type, "Script") || g_str_equal(type, "Stylesheet")))
        return WANTS_CODE;
    const bool is_data = g_str_equal(type, "XHR") || g_str_equal(type, "Fetch");
    const bool is_stream =
        g_str_equal(devtools_text(headers_of(paused), "Accept"), "text/event-stream");
    return is_data && !is_stream && (is_get || g_str_equal(method, "POST")) ? WANTS_DATA
                                                                            : WANTS_NOTHING_NEEDED;
}

char **interception_headers(const json_t *paused)
{
    static GRegex *own_fields;
    GPtrArray *lines = g_ptr_array_new();
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach(headers_of(paused), name, value)
    {
        const char *text = json_string_value(value);
        if (text && !strpbrk(text, "\r\n") && is_token(span_of(name)) &&
            !matches(&own_fields, OWN_REQUEST_FIELDS, span_of(name)))
            g_ptr_array_add(lines, g_strconcat(name, ": ", text, NULL));
    }
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}

/* A field that is not UTF-8 is left out. */
static void add_field(json_t *fields, Span name, Span value)
{
    json_array_append_new(fields, json_pack("{ss% ss%}", "name", name.data, name.length, "value",
                                            value.data, value.length));
}

static json_t *fulfilment(const char *id, int status, json_t *fields, Span body)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)body.data, body.length);
    /* Chromium refuses a status that it knows no phrase for. */
    return json_pack("{ss si ss so ss}", "requestId", id, "responseCode", status, "responsePhrase",
                     "-", "responseHeaders", fields, "body", encoded);
}

json_t *interception_document(const char *id, const Response *response, const Charset *charset)
{
    g_autofree char *type = g_strconcat("text/html; charset=", charset_name(charset), NULL);
    json_t *fields = json_array();
    add_field(fields, SPAN("Content-Type"), span_of(type));
    add_field(fields, SPAN("Content-Security-Policy"), SPAN(PAGE_POLICY));
    return fulfilment(id, response->status, fields, response->body);
}

/* A script that the tab keeps need not cross the pipe, nor be compiled, for the next page. */
json_t *interception_resource(const char *id, const Response *response, bool is_code)
{
    static GRegex *hidden_fields;
    json_t *fields = json_array();
    for (size_t i = 0; i < response->field_count; i++)
        if (is_token(response->fields[i].name) &&
            !matches(&hidden_fields, HIDDEN_RESPONSE_FIELDS, response->fields[i].name))
            add_field(fields, response->fields[i].name, response->fields[i].value);
    add_field(fields, SPAN("Cache-Control"), is_code ? SPAN("max-age=3600") : SPAN("no-store"));
    return fulfilment(id, response->status, fields, response->body);
}

/* For a GET the server is spared the question. Its response to the request itself must still allow
 * the page to read it. */
json_t *interception_preflight(const json_t *paused)
{
    const json_t *asked = headers_of(paused);
    json_t *fields = json_array();
    add_field(fields, SPAN("Access-Control-Allow-Origin"), span_of(devtools_text(asked, "Origin")));
    add_field(fields, SPAN("Access-Control-Allow-Credentials"), SPAN("true"));
    add_field(fields, SPAN("Access-Control-Allow-Headers"),
              span_of(devtools_text(asked, "Access-Control-Request-Headers")));
    return fulfilment(devtools_text(paused, "requestId"), 204, fields, SPAN(""));
}
