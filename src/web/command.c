#include "web/command.h"

#include "web/name_words.h"

#define MAX_VERB_WORDS 3
#define MAX_COMMAND_WORDS 5

/* Longer names are prose or data, and are not worth splitting. */
#define MAX_COMMAND_BYTES 96

/* A verb of several words is written as one. */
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

/* Verbs that are seldom the name of a page. */
static const char changing_verbs[] =
    " accept activate addtobasket addtocart addtowishlist approve assign ban cancel confirm decline"
    " demote deny disable disconnect dismiss downvote enable follow impersonate kick like loginas"
    " markallread markasread markread mute promote publish regenerate reject reopen resend reset"
    " restore revert"
    " rollback subscribe suspend toggle unapprove unarchive unassign unban unblock undelete undo"
    " unfavorite unflag unfollow unhide uninstall unlike unlink unlock unmute unpin unpublish unset"
    " unspam unstar untrash unwatch upvote vote wipe"
    " aktivieren deaktivieren freigeben sperren stornieren zurücksetzen activer annuler approuver"
    " désactiver desactiver publier valider activar aprobar cancelar desactivar publicar ";

/* Verbs that also name pages, as in /docs/install, and so count only where there is an object. */
static const char common_verbs[] =
    " add apply block bump clear clone close copy create discard drop duplicate edit empty execute"
    " favorite favourite flag flush grant hide install invite join kill leave lock mark merge"
    " moderate modify move pin reboot rebuild refund rename renew reorder resolve restart retry run"
    " save send set shutdown spam star stop submit switch sync transfer trigger update upgrade ";

/* Verbs that are mostly nouns: /archive/2020 and ?start=20 are pages, /posts/5/archive is not. */
static const char noun_verbs[] =
    " archive bookmark buy checkout claim complete deploy done down feature import open pause pay"
    " rate read release report resume ship start unread up watch ";

/* What a command says beside its verb. */
static const char companions[] =
    " do ajax api action cmd wp special confirm force now all me my this from of id permanently"
    " selected everywhere here click to user users account customer member admin auth sso saml"
    " session sessions profile item post comment message file entry record row cart page"
    " as read unread done spam order cache theme plugin subscription notification notifications ";

typedef struct {
    const char *words;
    CommandContext least; /* the first context in which they count */
    bool only_after_id;
    bool only_alone;
    bool takes_a_name; /* in any context, as in "Log out alice" */
    bool destroys;
} VerbClass;

static const VerbClass classes[] = {
    {logout_verbs, CONTEXT_DOCUMENT, .takes_a_name = true, .destroys = true},
    {exit_words, CONTEXT_DOCUMENT, .only_alone = true, .destroys = true},
    {delete_verbs, CONTEXT_PLAIN, .destroys = true},
    {delete_words, CONTEXT_PLAIN, .only_alone = true, .destroys = true},
    {.words = changing_verbs, .least = CONTEXT_PLAIN},
    {.words = common_verbs, .least = CONTEXT_AFTER_ID},
    {noun_verbs, CONTEXT_AFTER_ID, .only_after_id = true},
};

static const VerbClass *class_of(Span verb)
{
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++)
        if (word_is_listed(classes[i].words, verb))
            return &classes[i];
    return NULL;
}

/* How many words, apart from those from `first` to `last`, are no companions. */
static size_t count_strangers(char *const *words, size_t first, size_t last)
{
    size_t strangers = 0;
    for (size_t i = 0; words[i]; i++)
        if (i < first || i > last)
            strangers += !word_is_listed(companions, span_of(words[i]));
    return strangers;
}

/* The verb takes the words from `first` to `last`. */
static bool is_command(const VerbClass *class, char *const *words, size_t first, size_t last,
                       CommandContext context)
{
    if (context < class->least || (class->only_after_id && context != CONTEXT_AFTER_ID))
        return false;
    if (class->only_alone)
        return first == 0 && !words[last + 1];
    const size_t allowed = class->takes_a_name || context == CONTEXT_HANDLER ? 1 : 0;
    return count_strangers(words, first, last) <= allowed;
}

static char *verb_at(char *const *words, size_t first, CommandContext context)
{
    g_autoptr(GString) verb = g_string_new(NULL);
    for (size_t last = first; last < first + MAX_VERB_WORDS && words[last]; last++) {
        g_string_append(verb, words[last]);
        const VerbClass *class = class_of(span_of_string(verb));
        if (class && is_command(class, words, first, last, context))
            return g_strdup(verb->str);
    }
    return NULL;
}

char *command_verb(Span name, CommandContext context)
{
    if (name.length == 0 || name.length > MAX_COMMAND_BYTES || context == CONTEXT_ASSET)
        return NULL;
    g_auto(GStrv) words = name_words(name);
    const size_t count = g_strv_length(words);
    char *verb = NULL;
    for (size_t i = 0; i < count && count <= MAX_COMMAND_WORDS && !verb; i++)
        verb = verb_at(words, i, context);
    return verb;
}

bool command_verb_destroys(const char *verb)
{
    const VerbClass *class = class_of(span_of(verb));
    return class && class->destroys;
}
