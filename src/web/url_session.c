/* Removes session ids, which would make every visit to a page a new URL. No standard covers this.
 * A wrong removal merges real pages and a missed one only leaves work for the trap rules, so the
 * rule is narrow. A parameter of the query, or one after a ';' in the path, is a session id if:
 *
 * - its name belongs to a server framework, whatever its value;
 * - its name is a general one and its value is a random token;
 * - it is CFID beside a CFTOKEN.
 *
 * ASP.NET's cookieless path segment, such as "(S(token))", is one too. Names match in any case. */
#include "web/url_internal.h"

/* PHP's shortest default id. Database keys, such as MongoDB's 24 digits, are mostly shorter. */
#define TOKEN_MIN_LENGTH 26
#define ASP_NET_MIN_LENGTH 24

#define NAME(literal)                                                                              \
    {                                                                                              \
        (literal), sizeof(literal) - 1                                                             \
    }

static const Span framework_names[] = {
    NAME("jsessionid"),   NAME("phpsessid"), NAME("phpsessionid"),   NAME("asp.net_sessionid"),
    NAME("aspsessionid"), NAME("cftoken"),   NAME("cgisessid"),      NAME("oscsid"),
    NAME("xtcsid"),       NAME("zenid"),     NAME("jservsessionid"), NAME("bv_sessionid"),
};

static const Span general_names[] = {
    NAME("sid"),        NAME("sessid"),     NAME("sess_id"),   NAME("sessionid"),
    NAME("session_id"), NAME("session-id"), NAME("force_sid"),
};

static bool is_listed(Span name, const Span *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (span_equal_nocase(name, names[i]))
            return true;
    }
    return false;
}

/* Classic ASP adds eight letters to the name. */
static bool is_asp_name(Span name)
{
    const Span stem = SPAN("aspsessionid");
    return name.length == stem.length + 8 &&
           span_equal_nocase(span_slice(name, 0, stem.length), stem);
}

/* Letters and digits, with some of each: not a number, a slug or a UUID, which often name content.
 */
static bool is_token(Span value)
{
    size_t digits = 0;
    for (size_t i = 0; i < value.length; i++) {
        if (!g_ascii_isalnum(value.data[i]))
            return false;
        digits += g_ascii_isdigit(value.data[i]);
    }
    return value.length >= TOKEN_MIN_LENGTH && digits > 0 && digits < value.length;
}

/* Every name above ends in one of these letters, which rules most others out at once. */
static bool may_be_session_name(Span name)
{
    if (name.length < strlen("sid"))
        return false;
    const int last = name.data[name.length - 1] | 0x20;
    return last == 'd' || last == 'n';
}

static bool is_session_id(Span parameter, bool cold_fusion)
{
    Span value = parameter;
    const Span name = span_cut(&value, '=');
    if (!value.data)
        return false;
    if (is_asp_name(name))
        return true;
    if (!may_be_session_name(name))
        return false;
    if (is_listed(name, general_names, G_N_ELEMENTS(general_names)))
        return is_token(value);
    return is_listed(name, framework_names, G_N_ELEMENTS(framework_names)) ||
           (cold_fusion && span_equal_nocase(name, SPAN("cfid")));
}

/* `list` is NUL-terminated. */
static size_t parameter_end(Span list, size_t start)
{
    return start + strcspn(list.data + start, "&;");
}

typedef struct {
    bool session_id;
    bool cold_fusion;
} Findings;

static Findings survey(Span list)
{
    const Span token_name = SPAN("cftoken=");
    Findings found = {0};
    for (size_t start = 0, end = 0; start < list.length; start = end + 1) {
        end = parameter_end(list, start);
        const Span parameter = span_slice(list, start, end);
        if (!is_session_id(parameter, false))
            continue;
        found.session_id = true;
        found.cold_fusion |= span_equal_nocase(
            span_slice(parameter, 0, MIN(parameter.length, token_name.length)), token_name);
    }
    return found;
}

/* The neighbours of a removed parameter are joined by '&' if it had one on either side. False if no
 * parameter is left. */
static bool remove_session_ids(GString *text, size_t list_start)
{
    text->str[text->len] = '\0';
    const Span list = text_from(text, list_start);
    const Findings found = survey(list);
    if (!found.session_id)
        return true;
    bool kept_any = false;
    char separator = ';';
    text->len = list_start;
    for (size_t start = 0, end = 0; start <= list.length; start = end + 1) {
        end = parameter_end(list, start);
        const Span parameter = span_slice(list, start, end);
        if (!is_session_id(parameter, found.cold_fusion)) {
            if (kept_any)
                text->str[text->len++] = separator;
            memmove(text->str + text->len, parameter.data, parameter.length);
            text->len += parameter.length;
            kept_any = true;
            separator = ';';
        }
        if (end < list.length && list.data[end] == '&')
            separator = '&';
    }
    return text->len > list_start;
}

/* Within brackets, entries such as "X(1)": S holds the session and A an anonymous visitor's id. */
static bool is_asp_net_segment(Span segment)
{
    if (segment.length < ASP_NET_MIN_LENGTH || segment.data[0] != '(' ||
        segment.data[segment.length - 1] != ')')
        return false;
    bool has_id = false;
    for (Span rest = span_slice(segment, 1, segment.length - 1); rest.length > 0;) {
        const Span entry = span_cut(&rest, ')');
        if (!rest.data || entry.length < 2 || !g_ascii_isupper(entry.data[0]) ||
            entry.data[1] != '(')
            return false;
        has_id |= (entry.data[0] == 'S' || entry.data[0] == 'A') &&
                  entry.length - 2 >= ASP_NET_MIN_LENGTH;
    }
    return has_id;
}

bool url_clean_segment(GString *text, size_t start)
{
    Span parameters = text_from(text, start);
    const size_t name_end = start + span_cut(&parameters, ';').length;
    if (parameters.data && !remove_session_ids(text, name_end + 1))
        text->len = name_end;
    if (!is_asp_net_segment(text_from(text, start)))
        return true;
    text->len = start;
    return false;
}

bool url_clean_query(GString *text, size_t start)
{
    return remove_session_ids(text, start);
}
