#include "web/unsafe.h"

#include "web/command.h"
#include "web/name_words.h"
#include "web/token.h"

enum {
    MAX_PAGE_DIGITS = 2,
    MAX_AREA_WORDS = 2,
    MAX_SPELLED_WORDS = 4,
    MIN_HEX_ID_LENGTH = 8
};

static const char script_extensions[] = " php asp aspx ashx jsp jspa do action cgi pl cfm py ";
static const char document_extensions[] = " html htm xhtml md txt pdf ";
static const char asset_extensions[] = " png gif jpg jpeg webp svg ico css js woff ttf ";

/* Parameters whose every value is an action, unless it is known only to read. */
static const char action_keys[] =
    " action act do doaction fuseaction op operation cmd command task func function exec aktion"
    " accion acao ";
static const char *const reading_prefixes[] = {"view",   "show",   "list", "display",
                                               "browse", "search", NULL};
static const char reading_words[] =
    " view list read find index history diff info print raw detail details page home default"
    " category article topic thread profile forum blog news ";

/* Parameters whose value may be a command or a route to one, but as often is not: ?mode=grid. */
static const char route_keys[] = " mode method route r a sa ";

/* Parameters whose value may be an area of the site. */
static const char area_keys[] = " page module area section controller ";

/* Parameters whose value is a subject, not a command. */
static const char search_keys[] = " q s query search keyword keywords term tag topic word ";

static const char admin_words[] =
    " admin administrator administration administracion administrace adm admincp adminpanel acp mcp"
    " modcp siteadmin webadmin backend backoffice controlpanel cpanel manage moderation phpmyadmin"
    " adminer verwaltung ";
static const char admin_companions[] = " ajax post panel area console cp index ui tools ";

/* After these, "admin" is a person or a topic: /author/admin/, /wiki/User:Admin. */
static const char people_words[] = " author user users member members profile u talk tag category ";

/* What a site keeps for its users. Removing several of these is a command, unlike /remove-stains.
 */
static const char kept_things[] =
    " photo image picture video attachment document tag link note task product friend follower"
    " contact favorite favourite bookmark like role permission key token device ";

typedef struct {
    unsigned hazards;
    char *const *spelled; /* the words of an --include; NULL if there is none */
    unsigned accepted;
} Survey;

/* Whether some words in a row make up `word`, as "log" and "out" do "logout". */
static bool spells(char *const *words, const char *word)
{
    for (; *words; words++) {
        const char *rest = word;
        for (size_t i = 0; i < MAX_SPELLED_WORDS && words[i] && g_str_has_prefix(rest, words[i]);
             i++)
            rest += strlen(words[i]);
        if (*word && !*rest)
            return true;
    }
    return false;
}

/* `cause` is the part of the URL that an --include must spell. */
static void note(Survey *survey, Hazard hazard, Span cause)
{
    survey->hazards |= hazard;
    if (!survey->spelled)
        return;
    g_auto(GStrv) words = name_words(cause);
    g_autofree char *joined = g_strjoinv("", words);
    if (spells(survey->spelled, joined))
        survey->accepted |= hazard & (HAZARD_ACTION | HAZARD_TOKEN) ? HAZARD_ANY : hazard;
}

static void note_command(Survey *survey, Span name, CommandContext context)
{
    g_autofree char *verb = command_verb(name, context);
    if (verb)
        note(survey, HAZARD_ACTION, span_of(verb));
}

/* Removes a known extension from `name`, and says what it implies. */
static CommandContext take_extension(Span *name)
{
    const char *dot = name->length > 0 ? memrchr(name->data, '.', name->length) : NULL;
    if (!dot)
        return CONTEXT_PLAIN;
    const size_t stem = (size_t)(dot - name->data);
    const Span extension = span_slice(*name, stem + 1, name->length);
    if (word_is_listed_nocase(asset_extensions, extension))
        return CONTEXT_ASSET;
    const bool script = word_is_listed_nocase(script_extensions, extension);
    if (!script && !word_is_listed_nocase(document_extensions, extension))
        return CONTEXT_PLAIN;
    name->length = stem;
    return script ? CONTEXT_HANDLER : CONTEXT_DOCUMENT;
}

/* "id", "item_id" or "itemId", as against a page number. */
static bool query_names_an_id(Span query)
{
    while (query.data) {
        Span value = span_cut(&query, '&');
        const Span key = span_cut(&value, '=');
        if (key.length >= 2 &&
            span_equal_nocase(span_slice(key, key.length - 2, key.length), SPAN("id")))
            return true;
    }
    return false;
}

static CommandContext context_of(const Url *url)
{
    Span path = url->path;
    const CommandContext by_extension = take_extension(&path);
    return by_extension != CONTEXT_ASSET && query_names_an_id(url->query) ? CONTEXT_HANDLER
                                                                          : by_extension;
}

/* A number, or hexadecimal digits as in a UUID. */
static bool is_id(Span segment)
{
    for (size_t i = 0; i < segment.length; i++)
        if (!g_ascii_isxdigit(segment.data[i]) && segment.data[i] != '-')
            return false;
    return segment.length >= MIN_HEX_ID_LENGTH || (segment.length > 0 && span_is_digits(segment));
}

/* The second page of an article, as in /remove-stains/2. An id names one thing, so a command that
 * is given one has no plural. `number` is the rest of the path, NUL-terminated. */
static bool is_page_of_advice(Span name, Span number)
{
    const size_t digits = strspn(number.data, G_CSET_DIGITS);
    const bool is_last = number.length == digits + (number.data[digits] == '/');
    if (digits > MAX_PAGE_DIGITS || !is_last || !span_has_prefix(name, SPAN("remove-")))
        return false;
    const Span thing = span_slice(name, strlen("remove-"), name.length - 1);
    g_autofree char *as_command = command_verb(span_slice(name, 0, name.length - 1), CONTEXT_PLAIN);
    return thing.length > 2 && thing.data[thing.length] == 's' &&
           !strchr("siuw", thing.data[thing.length - 1]) && !as_command &&
           !word_is_listed(kept_things, thing);
}

static bool is_followed_by_id(Span name, Span rest)
{
    Span others = rest;
    const Span next = span_cut(&others, '/');
    return next.length > 0 && (g_ascii_isdigit(next.data[0]) || is_id(next)) &&
           !is_page_of_advice(name, rest);
}

/* "admin", "wp-admin" or "admin-ajax", but not the article "admin-tips" or "becoming-an-admin". */
static void note_admin_area(Survey *survey, Span name)
{
    g_auto(GStrv) words = name_words(name);
    const size_t count = g_strv_length(words);
    if (count == 0 || count > MAX_AREA_WORDS || word_is_listed(people_words, span_of(words[0])))
        return;
    g_autofree char *joined = g_strjoinv("", words);
    if (word_is_listed(admin_words, span_of(joined)))
        note(survey, HAZARD_ADMIN_AREA, span_of(joined));
    else if (g_str_equal(words[count - 1], "admin") ||
             (g_str_equal(words[0], "admin") &&
              word_is_listed(admin_companions, span_of(words[1]))))
        note(survey, HAZARD_ADMIN_AREA, SPAN("admin"));
}

/* As in /cart/add/form_key/Xy12.../ or /page;token=1. An article named "token-economy" has no
 * random value after it. */
static void note_path_token(Survey *survey, Span name, Span parameter, Span rest)
{
    const Span next = span_cut(&rest, '/');
    if (token_kind(SPAN(""), next) == TOKEN_POSSIBLE && token_kind(name, next) == TOKEN_CERTAIN)
        note(survey, HAZARD_TOKEN, name);
    const Span key = span_cut(&parameter, '=');
    if (token_kind(key, parameter) == TOKEN_CERTAIN)
        note(survey, HAZARD_TOKEN, key);
}

static char *unescape(Span text)
{
    char *plain =
        text.length > 0 ? g_uri_unescape_segment(text.data, text.data + text.length, NULL) : NULL;
    return plain ? plain : g_strndup(text.length > 0 ? text.data : "", text.length);
}

/* `last` is the context of the final segment; in a document's path it is that of all. */
static void survey_path(Survey *survey, Span escaped, CommandContext last, bool may_be_area)
{
    g_autofree char *path = unescape(escaped);
    Span previous = {0};
    for (Span rest = span_of(path); rest.data;) {
        Span parameter = span_cut(&rest, '/');
        Span name = span_cut(&parameter, ';');
        CommandContext context =
            rest.length == 0 || last == CONTEXT_DOCUMENT ? last : CONTEXT_PLAIN;
        const bool script = take_extension(&name) == CONTEXT_HANDLER;
        if (context == CONTEXT_PLAIN && (script || is_followed_by_id(name, rest)))
            context = CONTEXT_HANDLER;
        note_command(survey, name, context);
        if (is_id(previous) && context >= CONTEXT_PLAIN)
            note_command(survey, name, CONTEXT_AFTER_ID);
        if (may_be_area && !word_is_listed_nocase(people_words, previous))
            note_admin_area(survey, name);
        note_path_token(survey, name, parameter, rest);
        previous = name;
    }
}

/* "action", "bulk_action" or "wcAction", but not "transaction". */
static bool is_action_key(Span key)
{
    g_auto(GStrv) words = name_words(key);
    const size_t count = g_strv_length(words);
    return count == 1 ? word_is_listed(action_keys, span_of(words[0]))
                      : count > 1 && g_str_equal(words[count - 1], "action");
}

static bool only_reads(Span action)
{
    g_auto(GStrv) words = name_words(action);
    if (!words[0])
        return action.length == 0;
    for (const char *const *prefix = reading_prefixes; *prefix; prefix++)
        if (g_str_has_prefix(words[0], *prefix))
            return true;
    for (char *const *word = words; *word; word++)
        if (!word_is_listed(reading_words, span_of(*word)))
            return false;
    return true;
}

static void survey_parameter(Survey *survey, Span parameter, bool is_asset)
{
    g_autofree char *text = unescape(parameter);
    Span value = span_of(text);
    const Span key = span_cut(&value, '=');
    const TokenKind token = is_asset ? TOKEN_NONE : token_kind(key, value);
    if (token)
        note(survey, token == TOKEN_CERTAIN ? HAZARD_TOKEN : HAZARD_RANDOM_VALUE, key);

    /* Values are read as paths, for routes such as ?route=account/logout and ?q=admin/modules. */
    const bool is_route = value.length > 0 && memchr(value.data, '/', value.length);
    if (word_is_listed_nocase(search_keys, key) && !is_route)
        return;
    const bool is_action = is_action_key(key);
    if (is_action && !only_reads(value)) {
        note(survey, HAZARD_ACTION, value);
        note(survey, HAZARD_ACTION, key);
    }
    const bool is_handler = is_action || word_is_listed_nocase(route_keys, key);
    survey_path(survey, key, CONTEXT_HANDLER, false);
    survey_path(survey, value, is_handler ? CONTEXT_HANDLER : CONTEXT_PLAIN,
                is_route || is_handler || word_is_listed_nocase(area_keys, key));
}

static void survey_url(Survey *survey, const Url *url)
{
    const CommandContext context = context_of(url);
    survey_path(survey, url->path, context, context != CONTEXT_ASSET);
    for (Span rest = url->query; rest.data;)
        for (Span group = span_cut(&rest, '&'); group.data;)
            survey_parameter(survey, span_cut(&group, ';'), context == CONTEXT_ASSET);
}

unsigned unsafe_hazards(const Url *url)
{
    Survey survey = {0};
    survey_url(&survey, url);
    return survey.hazards;
}

/* The name in "Log out (Alice Smith)" is left out. */
static char *anchor_verb(Span anchor, CommandContext context)
{
    return command_verb(span_cut(&anchor, '('), context);
}

/* "Subscribe" that leads to /newsletter, or "Cancel" to /, is navigation: such a verb needs a URL
 * that could say what to act on. A title such as "Vote counting" is no command either. */
bool unsafe_anchor(const Url *url, Span anchor)
{
    const CommandContext context = context_of(url);
    g_autofree char *verb = anchor_verb(anchor, context);
    if (!verb || command_verb_destroys(verb))
        return verb != NULL;
    g_autofree char *bare_verb = anchor_verb(anchor, CONTEXT_PLAIN);
    return bare_verb && (url->query.data || strpbrk(url->path.data, G_CSET_DIGITS));
}

bool unsafe_anchor_at_worst(Span anchor)
{
    g_autofree char *verb = anchor_verb(anchor, CONTEXT_HANDLER);
    return verb != NULL;
}

/* The pattern without its backslashes. The letter of an escape such as \b becomes a space. */
static char *literal_of(const char *pattern)
{
    GString *literal = g_string_new(NULL);
    for (const char *at = pattern; *at; at++) {
        const bool is_escaped = *at == '\\' && at[1];
        at += is_escaped;
        g_string_append_c(literal, is_escaped && g_ascii_isalpha(*at) ? ' ' : *at);
    }
    return g_string_free(literal, FALSE);
}

/* "/bye", "/file?token=1" and "/file?" name a link. "/app/" names only a section, and "/index.php?"
 * a whole application. */
static bool names_the_link(const char *literal, const Url *url)
{
    const Span target = url_target(url);
    if (!span_has_suffix(target, SPAN("/")) && strstr(literal, target.data))
        return true;
    Span path = url->path;
    return url->query.data && !span_has_suffix(path, SPAN("/")) &&
           take_extension(&path) != CONTEXT_HANDLER &&
           span_has_suffix(span_of(literal), span_slice(target, 0, url->path.length + 1));
}

unsigned unsafe_accepted_by(const char *include_pattern, const Url *url)
{
    g_autofree char *literal = literal_of(include_pattern);
    if (names_the_link(literal, url))
        return HAZARD_ANY;
    g_auto(GStrv) words = name_words(span_of(literal));
    Survey survey = {.spelled = words};
    survey_url(&survey, url);
    return survey.accepted;
}
