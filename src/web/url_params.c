#include "web/url_params.h"

#include "web/route.h"

/* PHP's shortest default id. Database keys, such as MongoDB's 24 digits, are mostly shorter. */
#define TOKEN_MIN_LENGTH 26
#define ASP_NET_MIN_LENGTH 24

/* Each CFID costs a pass over its list, so a list of nothing else must not be long. */
#define MAX_COLD_FUSION_LIST 2048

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

static const Span tracking_names[] = {
    NAME("fbclid"),        NAME("gclid"),          NAME("gclsrc"),
    NAME("gad_source"),    NAME("gad_campaignid"), NAME("dclid"),
    NAME("gbraid"),        NAME("wbraid"),         NAME("srsltid"),
    NAME("msclkid"),       NAME("yclid"),          NAME("ysclid"),
    NAME("twclid"),        NAME("ttclid"),         NAME("igshid"),
    NAME("igsh"),          NAME("li_fat_id"),      NAME("mc_cid"),
    NAME("mc_eid"),        NAME("mkt_tok"),        NAME("_ga"),
    NAME("_gl"),           NAME("_hsenc"),         NAME("_hsmi"),
    NAME("__hstc"),        NAME("__hssc"),         NAME("__hsfp"),
    NAME("hsctatracking"), NAME("pk_campaign"),    NAME("pk_kwd"),
    NAME("pk_keyword"),    NAME("pk_source"),      NAME("pk_medium"),
    NAME("pk_content"),    NAME("piwik_campaign"), NAME("piwik_kwd"),
    NAME("vero_id"),       NAME("vero_conv"),      NAME("oly_anon_id"),
    NAME("oly_enc_id"),    NAME("_openstat"),      NAME("s_kwcid"),
    NAME("ef_id"),         NAME("epik"),           NAME("wickedid"),
    NAME("rb_clickid"),
};

/* To a map, UTM is a system of coordinates. */
static const Span map_names[] = {
    NAME("utm_zone"), NAME("utm_x"), NAME("utm_y"), NAME("utm_easting"), NAME("utm_northing"),
};

static bool is_listed(Span name, const Span *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (span_equal_nocase(name, names[i]))
            return true;
    }
    return false;
}

static bool starts_with(Span name, Span stem)
{
    return name.length >= stem.length && span_equal_nocase(span_slice(name, 0, stem.length), stem);
}

static bool is_given(Span name, const GPtrArray *patterns)
{
    for (guint i = 0; patterns && i < patterns->len; i++) {
        const Span pattern = span_of(patterns->pdata[i]);
        if (span_has_suffix(pattern, SPAN("*"))
                ? starts_with(name, span_slice(pattern, 0, pattern.length - 1))
                : span_equal_nocase(name, pattern))
            return true;
    }
    return false;
}

static bool is_for_tracking(Span name)
{
    if (starts_with(name, SPAN("utm_")))
        return !is_listed(name, map_names, G_N_ELEMENTS(map_names));
    return starts_with(name, SPAN("mtm_")) ||
           is_listed(name, tracking_names, G_N_ELEMENTS(tracking_names));
}

/* Classic ASP adds eight letters to its name. */
static bool is_of_a_framework(Span name)
{
    const Span asp = SPAN("aspsessionid");
    return (name.length == asp.length + 8 && starts_with(name, asp)) ||
           is_listed(name, framework_names, G_N_ELEMENTS(framework_names));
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

static bool is_ambiguous(Span name, Span value)
{
    return value.length >= TOKEN_MIN_LENGTH &&
           is_listed(name, general_names, G_N_ELEMENTS(general_names)) && is_token(value);
}

/* Removes from `rest`, and returns, what comes before the first '&' or ';'. */
static Span next_parameter(Span *rest)
{
    size_t end = 0;
    while (end < rest->length && rest->data[end] != '&' && rest->data[end] != ';')
        end++;
    const Span parameter = span_slice(*rest, 0, end);
    *rest = end < rest->length ? span_slice(*rest, end + 1, rest->length) : (Span){0};
    return parameter;
}

static bool has_parameter(Span list, Span start)
{
    while (list.data)
        if (starts_with(next_parameter(&list), start))
            return true;
    return false;
}

/* CFID is ColdFusion's only beside its CFTOKEN. */
static bool is_dropped(Span parameter, Span list, const ParamRules *rules)
{
    Span value = parameter;
    const Span name = span_cut(&value, '=');
    const bool by_default =
        value.data && name.length >= strlen("sid") &&
        ((!rules->keeps_tracking && is_for_tracking(name)) || is_of_a_framework(name) ||
         (is_ambiguous(name, value) && span_equal(value, rules->session_id)) ||
         (span_equal_nocase(name, SPAN("cfid")) && list.length <= MAX_COLD_FUSION_LIST &&
          has_parameter(list, SPAN("cftoken="))));
    return (by_default || is_given(name, rules->strip)) && !is_given(name, rules->keep);
}

static bool drops_any(Span list, const ParamRules *rules)
{
    for (Span rest = list; rest.data;)
        if (is_dropped(next_parameter(&rest), list, rules))
            return true;
    return false;
}

static void append(GString *text, Span more)
{
    g_string_append_len(text, more.data, (gssize)more.length);
}

/* Appends `lead` and the parameters that stay, or nothing if they are all gone. The neighbours of a
 * removed parameter are joined by '&' if it had one on either side. */
static void append_kept(GString *text, char lead, Span list, const ParamRules *rules)
{
    const size_t start = text->len;
    char separator = lead;
    for (Span rest = list; rest.data;) {
        const Span parameter = next_parameter(&rest);
        if (!is_dropped(parameter, list, rules)) {
            append(g_string_append_c(text, separator), parameter);
            separator = ';';
        }
        if (text->len > start && rest.data && rest.data[-1] == '&')
            separator = '&';
    }
    if (text->len == start + 1 && drops_any(list, rules))
        g_string_truncate(text, start);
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

static void append_path(GString *text, Span path, const ParamRules *rules)
{
    for (Span rest = span_slice(path, 1, path.length); rest.data;) {
        Span parameters = span_cut(&rest, '/');
        const Span name = span_cut(&parameters, ';');
        if (is_asp_net_segment(name)) {
            g_string_append(text, rest.data ? "" : "/");
            continue;
        }
        append(g_string_append_c(text, '/'), name);
        if (parameters.data)
            append_kept(text, ';', parameters, rules);
    }
}

bool url_strip_params(const Url *url, const ParamRules *rules, GString *buffer, Url *stripped)
{
    const bool is_plain = !memchr(url->path.data, ';', url->path.length) &&
                          !memchr(url->path.data, '(', url->path.length);
    if (is_plain && !drops_any(url->query, rules))
        return false;
    g_autoptr(GString) text = g_string_new_len(url->origin.data, (gssize)url->origin.length);
    append_path(text, url->path, rules);
    if (url->query.data)
        append_kept(text, '?', url->query, rules);
    /* Parsed again, since "..;jsessionid=1" leaves a step to the parent folder. */
    if (text->len >= url->origin.length + url_target(url).length ||
        !url_parse(span_of_string(text), NULL, NULL, buffer, stripped))
        return false;
    route_attach(route_of(url->text), buffer, stripped);
    return true;
}

AmbiguousId url_ambiguous_id(Span reference)
{
    Span query = span_cut(&reference, '#');
    Span path_parameters = span_cut(&query, '?');
    span_cut(&path_parameters, ';');
    const Span lists[] = {query, path_parameters};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (Span rest = lists[i]; rest.length > TOKEN_MIN_LENGTH;) {
            Span value = next_parameter(&rest);
            const Span name = span_cut(&value, '=');
            if (is_ambiguous(name, value))
                return (AmbiguousId){name, value};
        }
    return (AmbiguousId){0};
}
