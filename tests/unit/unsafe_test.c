#include "canned.h"
#include "unit.h"

#include "web/unsafe.h"

static void check(const char *target, const char *anchor, bool expected)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autofree char *text = g_strconcat("http://logout.test", target, NULL);
    const Url url = canned_url(text, buffer);
    if (unsafe_link(&url, span_of(anchor)) != expected)
        g_test_fail_printf("%s with anchor '%s' is misjudged", target, anchor ? anchor : "");
}

static void check_targets(const char *targets, bool expected)
{
    g_auto(GStrv) list = g_strsplit(targets, " ", -1);
    for (char **target = list; *target; target++)
        check(*target, NULL, expected);
}

static void check_anchors(const char *target, const char *anchors, bool expected)
{
    g_auto(GStrv) list = g_strsplit(anchors, "|", -1);
    for (char **anchor = list; *anchor; anchor++)
        check(target, *anchor, expected);
}

TEST(unsafe, commands_in_urls)
{
    check_targets(
        "/logout /log-out/ /a/log_off /signout /users/sign_out /logout.php /LOGOUT.html "
        "/Account/LogOff /doLogout.do /%6Cogout /logout;x=1 /?logout /?a=1&logout=true "
        "/wp-login.php?action=logout&_wpnonce=1 /index.php?route=account%2Flogout "
        "/w?title=Special:UserLogout /connect/endsession /abmelden /d%C3%A9connexion "
        "/?action=delete /remove/5 /posts/5/destroy /unsubscribe?u=1 /delete-account "
        "/deleteInvoice.php /delete_invoice/7 /delete-invoice?id=7 /x?delete_id=3 "
        "/x?action=deleteInvoice /x?op=del /x?del=4 /delete.html?id=3 /cart/remove-item "
        "/remove-friend/2 /remove-photos/2 /remove-address/2 /remove-widgets/1234 /remove-items/2",
        true);
}

TEST(unsafe, content_in_urls)
{
    check_targets("/ /blog/how-to-delete-files /catalog-outlet /blog-outline /dialog/out /login "
                  "/blog/how-to-log-out-of-windows /design-outdoor /deleted-scenes /removal "
                  "/remove-stains /lang_delete.html /sql/delete.html /search?q=delete /destroyer "
                  "/playa-del-carmen /img/delete.png /img/logout.png /%FF%00?%=%&&= "
                  "/remove-stains?utm_source=feed /remove-stains?page=2 /?slug=remove-stains "
                  "/logout-button-design /remove-stains/2 /tips/remove-weeds/12/",
                  false);
}

TEST(unsafe, anchors)
{
    check_anchors("/x",
                  "Log out|LOGOUT|Sign Out »|Log out (Alice B. Smith)|Log out alice|Log me out|"
                  "Click here to log out|Delete|Delete my account|Abmelden|Se déconnecter|"
                  "Cerrar sesión|Выйти|Выход|ログアウト|退出登录|로그아웃|Çıkış yap|Sair",
                  true);
    check_anchors("/x", "|Log in|Blog outline|How to delete files|Why users never log out|\xff",
                  false);
    check("/lang_delete.html", "DELETE", false);
    check("/bye.html", "Log out", true);
}

TEST(unsafe, named_by_an_include)
{
    static const char *const naming[] = {"/logout", "\\blog[-_]?out\\b", "sign.?out",
                                         "action=delete", "(?i)/(edit|Remove)/\\d+"};
    static const char *const others[] = {"", ".*", "/catalog-outlet", "^https://a\\.test/", "\\"};
    for (size_t i = 0; i < G_N_ELEMENTS(naming); i++)
        g_assert_true(unsafe_named_by(naming[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_false(unsafe_named_by(others[i]));
}
