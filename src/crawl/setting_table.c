#include "crawl/setting_table.h"

#include "base/error.h"
#include "base/units.h"
#include "web/selector/field.h"
#include "web/url.h"

#define MAX_CONNECTIONS 1000000
#define MAX_DEPTH 1000000
#define MAX_PAGE_SIZE MEBIBYTES(512)

static bool read_switch(G_GNUC_UNUSED const char *value, void *field, G_GNUC_UNUSED GError **error)
{
    *(bool *)field = true;
    return true;
}

static bool read_text(const char *value, void *field, GError **error)
{
    for (const char *c = value; *c; c++)
        if (g_ascii_iscntrl(*c) && *c != '\t')
            return error_usage(error, "the value holds a line break or another control character");
    *(const char **)field = value;
    return true;
}

static bool read_header(const char *value, void *field, GError **error)
{
    const char *line = NULL;
    if (!read_text(value, &line, error))
        return false;
    const size_t name_length =
        strspn(line, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "!#$%&'*+-.^_`|~");
    if (name_length == 0 || line[name_length] != ':')
        return error_usage(error, "expected 'Name: value'");
    g_ptr_array_add(*(GPtrArray **)field, (gpointer)line);
    return true;
}

static bool read_user(const char *value, void *field, GError **error)
{
    return strchr(value, ':') ? read_text(value, field, error)
                              : error_usage(error, "expected NAME:PASSWORD");
}

static bool read_duration(const char *value, void *field, GError **error)
{
    return units_parse_duration(value, field, error);
}

static bool read_time_limit(const char *value, void *field, GError **error)
{
    return units_parse_duration(value, field, error) &&
           (*(Usec *)field >= MILLISECONDS(1) || error_usage(error, "it must be at least 1ms"));
}

static bool read_page_size(const char *value, void *field, GError **error)
{
    if (!units_parse_size(value, field, error))
        return false;
    const int64_t size = *(int64_t *)field;
    return (size >= 1 && size <= MAX_PAGE_SIZE) ||
           error_usage(error, "'%s' is not a size from 1 to 512M", value);
}

static bool read_file_size(const char *value, void *field, GError **error)
{
    return units_parse_size(value, field, error) &&
           (*(int64_t *)field >= KIBIBYTES(1) || error_usage(error, "it must be at least 1K"));
}

/* Other programs take these for "no limit". */
static bool read_limit(const char *value, int64_t least, int64_t most, int64_t *limit,
                       GError **error)
{
    static const char *const unlimited[] = {"-1", "none", "inf", "unlimited", NULL};
    if (g_strv_contains(unlimited, value) || (least > 0 && g_str_equal(value, "0")))
        return error_usage(error, "for no limit leave it out, or drop a stored one with --forget");
    return units_parse_count(value, least, most, limit, error);
}

static bool read_budget(const char *value, void *field, GError **error)
{
    return read_limit(value, 1, INT32_MAX, field, error);
}

static bool read_depth(const char *value, void *field, GError **error)
{
    return read_limit(value, 0, MAX_DEPTH, field, error);
}

static bool read_connections(const char *value, void *field, GError **error)
{
    return units_parse_count(value, 1, MAX_CONNECTIONS, field, error);
}

static bool read_regex(const char *value, void *field, GError **error)
{
    g_autoptr(GError) cause = NULL;
    GRegex *regex = g_regex_new(value, G_REGEX_OPTIMIZE | G_REGEX_RAW, 0, &cause);
    if (!regex && value[0] == '*')
        return error_usage(error, "this is a regular expression, so write *.pdf as '\\.pdf$'");
    if (!regex)
        return error_usage(error, "%s", cause->message);
    g_ptr_array_add(*(GPtrArray **)field, regex);
    return true;
}

static bool read_sitemap(const char *value, void *field, GError **error)
{
    g_auto(TypedUrl) typed = {0};
    if (!url_parse_typed(span_of(value), &typed, error))
        return false;
    if (typed.bare && !strchr(value, '/'))
        return error_usage(error, "give its whole URL, as in https://example.org/sitemap.xml");
    if (typed.credentials)
        return error_usage(error, "give the password with --user, not in this URL");
    g_ptr_array_add(*(GPtrArray **)field, g_steal_pointer(&typed.url));
    return true;
}

static bool read_base_url(const char *value, void *field, GError **error)
{
    g_auto(TypedUrl) typed = {0};
    if (!url_parse_typed(span_of(value), &typed, error))
        return false;
    if (typed.credentials || strchr(typed.url, '?'))
        return error_usage(error, "it may have no query and no password");
    g_free(*(char **)field);
    *(char **)field = g_strconcat(typed.url, g_str_has_suffix(typed.url, "/") ? "" : "/", NULL);
    return true;
}

/* One name or several, as in "ref,from". A final star stands for any ending, as in "utm_*". */
static bool read_parameter_names(const char *value, void *field, GError **error)
{
    for (Span rest = span_of(value); rest.data;) {
        g_autofree char *name = span_dup(span_trim(span_cut(&rest, ',')));
        if (!g_regex_match_simple("^(?=.)[^\\x00-\\x20=&;?#*^$|\\\\]*\\*?$", name, G_REGEX_RAW, 0))
            return error_usage(error, "expected a parameter's name, such as ref or 'utm_*'");
        g_ptr_array_add(*(GPtrArray **)field, g_steal_pointer(&name));
    }
    return true;
}

static bool read_extract(const char *value, void *field, GError **error)
{
    GPtrArray *fields = *(GPtrArray **)field;
    if (fields->len == EXTRACT_MAX_FIELDS)
        return error_usage(error, "it may be given %d times at most", EXTRACT_MAX_FIELDS);
    g_autoptr(ExtractField) added = extract_field_parse(value, error);
    if (!added)
        return false;
    for (guint i = 0; i < fields->len; i++)
        if (g_str_equal(((const ExtractField *)fields->pdata[i])->name, added->name))
            return error_usage(error, "'%s' is named twice; join its selectors with a comma",
                               added->name);
    g_ptr_array_add(fields, g_steal_pointer(&added));
    return true;
}

/* The place of `word` among `choices`, or -1 with an error. */
static int choose(Span word, const char *const *choices, GError **error)
{
    for (int i = 0; choices[i]; i++)
        if (span_equal_nocase(span_trim(word), span_of(choices[i])))
            return i;
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    error_set(error, ERROR_USAGE, "'%.*s' is not one of %s", SPAN_ARGS(word), all);
    return -1;
}

static bool read_scope(const char *value, void *field, GError **error)
{
    static const char *const names[] = {"host", "domain", "prefix", "any", NULL};
    const int choice = choose(span_of(value), names, error);
    *(ScopeMode *)field = (ScopeMode)MAX(choice, 0);
    return choice >= 0;
}

static bool read_strategy(const char *value, void *field, GError **error)
{
    const int choice = choose(span_of(value), strategy_names, error);
    *(Strategy *)field = (Strategy)MAX(choice, 0);
    return choice >= 0;
}

static bool read_parser(const char *value, void *field, GError **error)
{
    static const char *const names[] = {"auto", "gumbo", NULL};
    const int choice = choose(span_of(value), names, error);
    *(bool *)field = choice == 1;
    return choice >= 0;
}

static bool read_render(const char *value, void *field, GError **error)
{
    static const char *const names[] = {"auto", "always", NULL};
    const int choice = choose(span_of(value), names, error);
    *(RenderMode *)field = choice == 1 ? RENDER_ALWAYS : RENDER_AUTO;
    return choice >= 0;
}

static bool read_check(const char *value, void *field, GError **error)
{
    static const char *const names[] = {"external", "assets", "fragments", "seo", "all", NULL};
    for (Span rest = span_of(value); rest.data;) {
        const int choice = choose(span_cut(&rest, ','), names, error);
        if (choice < 0)
            return false;
        *(unsigned *)field |= g_str_equal(names[choice], "all") ? CHECK_ALL : 1U << choice;
    }
    return true;
}

#define FIELD(name) offsetof(Settings, name)

static const SettingKind kinds[] = {
    {"folder", read_text, FIELD(folder), SETTING_RULE}, /* typed as a seed */
    {"base-url", read_base_url, FIELD(base_url), SETTING_RULE},
    {"scope", read_scope, FIELD(scope), SETTING_RULE},
    {"include", read_regex, FIELD(includes), SETTING_RULE},
    {"exclude", read_regex, FIELD(excludes), SETTING_RULE},
    {"not-trap", read_regex, FIELD(not_traps), SETTING_RULE},
    {"max-pages", read_budget, FIELD(max_pages), SETTING_RULE},
    {"max-pages-per-host", read_budget, FIELD(max_pages_per_host), SETTING_RULE},
    {"max-depth", read_depth, FIELD(max_depth), SETTING_RULE},
    {"max-time", read_time_limit, FIELD(max_time), 0},
    {"max-size", read_page_size, FIELD(max_size), 0},
    {"ignore-robots", read_switch, FIELD(ignore_robots), SETTING_RULE},
    {"follow-nofollow", read_switch, FIELD(follow_nofollow), SETTING_RULE},
    {"allow-private", read_switch, FIELD(allow_private), SETTING_RULE},
    {"check", read_check, FIELD(check), SETTING_RULE},
    {"render", read_render, FIELD(render), 0},
    {"sitemap", read_sitemap, FIELD(sitemaps), 0},
    {"strip-param", read_parameter_names, FIELD(strip_params), SETTING_RULE},
    {"keep-param", read_parameter_names, FIELD(keep_params), SETTING_RULE},
    {"delay", read_duration, FIELD(delay), 0},
    {"ip-delay", read_duration, FIELD(ip_delay), 0},
    {"host-connections", read_connections, FIELD(host_connections), 0},
    {"connections", read_connections, FIELD(connections), 0},
    {"timeout", read_time_limit, FIELD(timeout), 0},
    {"strategy", read_strategy, FIELD(strategy), 0},
    {"user-agent", read_text, FIELD(user_agent), 0},
    {"contact", read_text, FIELD(contact), 0},
    {"dns-server", read_text, FIELD(dns_server), 0},
    {"cacert", read_text, FIELD(ca_file), 0},
    {"proxy", read_text, FIELD(proxy), SETTING_URL},
    {"cluster", read_text, FIELD(cluster), SETTING_RULE | SETTING_URL},
    {"header", read_header, FIELD(headers), SETTING_RULE | SETTING_SECRET},
    {"user", read_user, FIELD(user), SETTING_RULE | SETTING_SECRET},
    {"cookies", read_text, FIELD(cookies_file), SETTING_RULE | SETTING_SECRET},
    {"budget", read_budget, FIELD(budget), 0},
    {"max-interval", read_time_limit, FIELD(max_interval), 0},
    {"text", read_switch, FIELD(text), 0},
    {"content", read_switch, FIELD(content), 0},
    {"extract", read_extract, FIELD(extracts), 0},
    {"stream", read_switch, FIELD(stream), 0},
    {"warc", read_text, FIELD(warc), SETTING_RULE},
    {"warc-size", read_file_size, FIELD(warc_size), 0},
    {"parser", read_parser, FIELD(gumbo_only), 0},
};

const SettingKind *setting_kind(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(kinds[i].name, name))
            return &kinds[i];
    return NULL;
}
