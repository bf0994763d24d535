/* A name is split into words, so that "log-out", "log_out", "LogOut" and "logout" are one verb and
 * "catalog-outlet" is none. A command is a verb with next to nothing around it. */
#include "web/unsafe.h"

#define MAX_VERB_WORDS 3
#define MAX_COMMAND_WORDS 5
#define MAX_PAGE_DIGITS 2

/* Longer names are prose or data, and are not worth splitting. */
#define MAX_COMMAND_BYTES 96

/* The lists below hold words in lower case, each between two spaces. A verb of several words is
 * written as one. */
static const char logout_verbs[] =
    " logout logoff signout signoff logmeout signmeout endsession killsession"
    " abmelden abmeldung ausloggen déconnexion deconnexion déconnecter deconnecter sedéconnecter"
    " cerrarsesión cerrarsesion desconectar terminarsessão encerrarsessão disconnetti uitloggen"
    " afmelden loggaut loggut logud kirjauduulos wyloguj wylogujsię odhlásit odhlásitse"
    " kijelentkezés deconectare çıkışyap đăngxuất αποσύνδεση выйти вийти ログアウト サインアウト"
    " 退出登录 登出 注销 로그아웃 تسجيلالخروج התנתק ";

/* Plain words for leaving, which mean logging out only when they stand alone. */
static const char exit_words[] = " salir sair esci выход çıkış keluar 退出 ";

static const char delete_verbs[] =
    " delete remove destroy erase purge revoke deactivate unsubscribe"
    " löschen loeschen entfernen abbestellen supprimer désabonner sedésabonner désinscription"
    " eliminar borrar excluir apagar elimina verwijderen usuń удалить отписаться 削除 删除 刪除"
    " 삭제 ";

/* Short forms, which are too common inside names to count there. */
static const char delete_words[] = " del trash ";

/* What a command says beside its verb. */
static const char companions[] =
    " do ajax api action cmd wp special confirm force now all me my this from of id permanently"
    " selected everywhere here click to user users account customer member admin auth sso saml"
    " session sessions profile item post comment message file entry record row cart page ";

/* What else a site keeps for its users, and may remove by the handful. */
static const char kept_things[] =
    " photo image picture video attachment document tag link note task order product friend"
    " follower contact favorite favourite bookmark like role permission key token device ";

static const char script_extensions[] = " php asp aspx ashx jsp jspa do action cgi pl cfm py ";
static const char document_extensions[] = " html htm xhtml md txt pdf ";
static const char asset_extensions[] = " png gif jpg jpeg webp svg ico css js ";

static const char command_keys[] = " action act do op cmd command task mode method route ";

/* Parameters whose value is a subject, not a command. */
static const char search_keys[] = " q s query search keyword keywords term tag topic word ";

typedef enum {
    VERB_NONE,
    VERB_LOGOUT,
    VERB_DELETE,
} Verb;

/* What the rest of the link says about a verb. */
typedef enum {
    SETTING_PLAIN,
    SETTING_ASSET,    /* the icon of a command is no command */
    SETTING_DOCUMENT, /* a static file, such as a manual's page on DELETE, deletes nothing */
    SETTING_HANDLER,  /* a script, or a name that is given an id, may delete a thing of any name */
} Setting;

static bool is_listed(const char *list, Span word)
{
    if (word.length == 0 || memchr(word.data, ' ', word.length))
        return false;
    const char *end = list + strlen(list);
    for (const char *at = list + 1; (at = memmem(at, (size_t)(end - at), word.data, word.length));
         at++)
        if (at[-1] == ' ' && at[word.length] == ' ')
            return true;
    return false;
}

static bool is_listed_nocase(const char *list, Span word)
{
    g_autofree char *lower =
        word.length > 0 ? g_ascii_strdown(word.data, (gssize)word.length) : NULL;
    return is_listed(list, span_of(lower));
}

/* Runs of letters in lower case. A capital after a small letter starts a new one. */
static GStrv split_words(Span text)
{
    g_autofree char *valid = g_utf8_make_valid(text.data, (gssize)text.length);
    g_autoptr(GString) spaced = g_string_new(NULL);
    gunichar previous = ' ';
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        if (g_unichar_isalpha(c)) {
            if (spaced->len > 0 && (!g_unichar_isalpha(previous) ||
                                    (g_unichar_islower(previous) && g_unichar_isupper(c))))
                g_string_append_c(spaced, ' ');
            g_string_append_unichar(spaced, g_unichar_tolower(c));
        }
        previous = c;
    }
    return g_strsplit(spaced->str, " ", -1);
}

/* The verb that starts at `words`, and the number of words it takes. */
static Verb verb_at(char *const *words, size_t *count)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    for (*count = 1; *count <= MAX_VERB_WORDS && words[*count - 1]; ++*count) {
        g_string_append(joined, words[*count - 1]);
        if (is_listed(logout_verbs, span_of_string(joined)))
            return VERB_LOGOUT;
        if (is_listed(delete_verbs, span_of_string(joined)))
            return VERB_DELETE;
    }
    return VERB_NONE;
}

/* How many words other than the verb's are no companions. */
static size_t count_strangers(char *const *words, size_t verb_start, size_t verb_count)
{
    size_t strangers = 0;
    for (size_t i = 0; words[i]; i++)
        if (i < verb_start || i >= verb_start + verb_count)
            strangers += !is_listed(companions, span_of(words[i]));
    return strangers;
}

static bool is_lone_command(Span word, Setting setting)
{
    return is_listed(exit_words, word) ||
           (setting != SETTING_DOCUMENT && is_listed(delete_words, word));
}

static bool is_command(Span name, Setting setting)
{
    if (name.length == 0 || name.length > MAX_COMMAND_BYTES || setting == SETTING_ASSET)
        return false;
    g_auto(GStrv) words = split_words(name);
    const size_t word_count = g_strv_length(words);
    if (word_count > MAX_COMMAND_WORDS)
        return false;
    for (size_t i = 0; i < word_count; i++) {
        size_t count = 0;
        const Verb verb = verb_at(words + i, &count);
        if (verb == VERB_NONE || (verb == VERB_DELETE && setting == SETTING_DOCUMENT))
            continue;
        /* One free word: the user's name in "Log out alice", the thing in "deleteInvoice.php". */
        const size_t allowed = verb == VERB_LOGOUT || setting == SETTING_HANDLER ? 1 : 0;
        if (count_strangers(words, i, count) <= allowed)
            return true;
    }
    return word_count == 1 && is_lone_command(span_of(words[0]), setting);
}

/* Removes a known extension from `name`, and says what it implies. */
static Setting take_extension(Span *name)
{
    const char *dot = name->length > 0 ? memrchr(name->data, '.', name->length) : NULL;
    if (!dot)
        return SETTING_PLAIN;
    const size_t stem = (size_t)(dot - name->data);
    const Span extension = span_slice(*name, stem + 1, name->length);
    if (is_listed_nocase(asset_extensions, extension))
        return SETTING_ASSET;
    const bool script = is_listed_nocase(script_extensions, extension);
    if (!script && !is_listed_nocase(document_extensions, extension))
        return SETTING_PLAIN;
    name->length = stem;
    return script ? SETTING_HANDLER : SETTING_DOCUMENT;
}

/* "id", "item_id" or "itemId", as against a page number or a tracking tag. */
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

static Setting setting_of(const Url *url)
{
    Span path = url->path;
    return query_names_an_id(url->query) ? SETTING_HANDLER : take_extension(&path);
}

static bool starts_with_digit(Span text)
{
    return text.length > 0 && g_ascii_isdigit(text.data[0]);
}

/* As in "/remove-stains/2". An id names one thing, so a command that is given one has no plural.
 * Where it may be either, it counts as a command: a page missed costs less than a record lost. */
static bool is_page_of_advice(Span name, Span number)
{
    const size_t digits = strspn(number.data, G_CSET_DIGITS);
    const bool is_last = number.length == digits + (number.data[digits] == '/');
    if (digits > MAX_PAGE_DIGITS || !is_last || !span_has_prefix(name, SPAN("remove-")))
        return false;
    const Span thing = span_slice(name, strlen("remove-"), name.length - 1);
    return thing.length > 2 && thing.data[thing.length] == 's' &&
           !strchr("siuw", thing.data[thing.length - 1]) && !is_listed(companions, thing) &&
           !is_listed(kept_things, thing);
}

/* `last` is the setting of the final segment; in a document's path it is that of all. */
static bool path_has_command(Span escaped, Setting last)
{
    g_autofree char *path =
        escaped.length > 0
            ? g_uri_unescape_segment(escaped.data, escaped.data + escaped.length, NULL)
            : NULL;
    for (Span rest = path ? span_of(path) : escaped; rest.data;) {
        Span segment = span_cut(&rest, '/');
        Span name = span_cut(&segment, ';');
        Setting setting = rest.length == 0 || last == SETTING_DOCUMENT ? last : SETTING_PLAIN;
        const bool script = take_extension(&name) == SETTING_HANDLER;
        if (setting == SETTING_PLAIN &&
            (script || (starts_with_digit(rest) && !is_page_of_advice(name, rest))))
            setting = SETTING_HANDLER;
        if (is_command(name, setting))
            return true;
    }
    return false;
}

static bool query_has_command(Span query)
{
    for (Span rest = query; rest.data;) {
        Span value = span_cut(&rest, '&');
        const Span key = span_cut(&value, '=');
        if (is_listed_nocase(search_keys, key))
            continue;
        const Setting setting =
            is_listed_nocase(command_keys, key) ? SETTING_HANDLER : SETTING_PLAIN;
        /* Read as paths, for routes such as "route=account/logout". */
        if (path_has_command(key, SETTING_HANDLER) || path_has_command(value, setting))
            return true;
    }
    return false;
}

static bool anchor_is_command(Span anchor, Setting setting)
{
    return is_command(span_cut(&anchor, '('), setting); /* "Log out (Alice Smith)" */
}

bool unsafe_link(const Url *url, Span anchor)
{
    const Setting setting = setting_of(url);
    return path_has_command(url->path, setting) || query_has_command(url->query) ||
           anchor_is_command(anchor, setting);
}

bool unsafe_anchor_at_worst(Span anchor)
{
    return anchor_is_command(anchor, SETTING_HANDLER);
}

bool unsafe_named_by(const char *include_pattern)
{
    /* The letter of an escape such as \b belongs to no word. */
    g_autofree char *literal = g_strdup(include_pattern);
    for (char *at = literal; (at = strchr(at, '\\')) && at[1]; at += 2)
        at[1] = ' ';
    g_auto(GStrv) words = split_words(span_of(literal));
    for (char *const *word = words; *word; word++) {
        size_t count = 0;
        if (verb_at(word, &count) != VERB_NONE || is_lone_command(span_of(*word), SETTING_PLAIN))
            return true;
    }
    return false;
}
