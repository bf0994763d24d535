#include "run/serve/reply.h"

#include "format/browser/document.h"
#include "format/browser/table.h"

static void send_confined(ServerRequest *request, int status, const char *type, GBytes *body)
{
    /* A policy inside a document cannot forbid framing. */
    g_autofree char *policy =
        g_strconcat(document_policy(DOCUMENT_SERVED), "; frame-ancestors 'none'", NULL);
    server_add_header(request, "Content-Security-Policy", policy);
    server_add_header(request, "Cross-Origin-Resource-Policy", "same-origin");
    server_add_header(request, "Cross-Origin-Opener-Policy", "same-origin");
    server_add_header(request, "X-Content-Type-Options", "nosniff");
    server_add_header(request, "Referrer-Policy", "no-referrer");
    server_add_header(request, "Cache-Control", "no-store");
    if (status == STATUS_TOO_MANY || status == STATUS_BUSY)
        server_add_header(request, "Retry-After", "1");
    server_reply(request, status, type, body);
}

bool reply_wants_json(ServerRequest *request)
{
    return g_str_has_prefix(server_request_path(request), API_PREFIX "/");
}

Reply reply_of_view(int status, const char *view, const json_t *data, bool as_json)
{
    GString *text = as_json ? document_json(data) : document_html(view, data, DOCUMENT_SERVED);
    return (Reply){status, g_string_free_to_bytes(text)};
}

Reply reply_of_error(int status, const char *message, bool as_json)
{
    json_auto_t *data = json_pack("{so}", "error", table_text(span_of(message)));
    return reply_of_view(status, "error", data, as_json);
}

void reply_clear(Reply *reply)
{
    g_clear_pointer(&reply->body, g_bytes_unref);
}

void reply_send(ServerRequest *request, const Reply *reply)
{
    send_confined(request, reply->status,
                  reply_wants_json(request) ? "application/json" : "text/html; charset=utf-8",
                  reply->body);
}

void reply_error(ServerRequest *request, int status, const char *message)
{
    g_auto(Reply) reply = reply_of_error(status, message, reply_wants_json(request));
    reply_send(request, &reply);
}

void reply_refusal(ServerRequest *request, int status, const char *message)
{
    g_autoptr(GBytes) text = g_bytes_new(message, strlen(message));
    send_confined(request, status, "text/plain; charset=utf-8", text);
}
