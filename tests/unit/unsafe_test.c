#include "canned.h"
#include "unit.h"

#include "web/unsafe.h"

static void check(const char *target, const char *anchor, bool expected)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autofree char *text = g_strconcat("http://logout.test", target, NULL);
    const Url url = canned_url(text, buffer);
    if ((unsafe_hazards(&url) || unsafe_anchor(&url, span_of(anchor))) != expected)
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

TEST(unsafe, any_action_that_is_not_known_to_read)
{
    check_targets(
        "/?action=frobnicate /w?title=A&action=rollback /x?do=7 /x?wc_action=x /x?ACTION=z "
        "/x?a=1;action=markasread /x?%61ction=z /x?task=article.publish /x?op=mark_read "
        "/posts/5/publish /posts/5/archive /t/3f2a9c1e-0000-4000-8000-123456789abc/close "
        "/approve?id=3 /close-ticket?id=3 /?add-to-cart=5 /cart/add/5 /x?vote=up "
        "/toggle/3 /notifications/mark-all-read /lock.php?t=4 /x?mode=lock /users/ann/ban "
        "/File:A.png?action=purge /?q=node/5/delete",
        true);
    check_targets(
        "/?action=view&id=3 /x?do=showthread /x?action= /x?action=history /x?mode=grid "
        "/x?transaction=5 /archive/2020 /report.php?id=5 /docs/install /posts/5/comments "
        "/questions/5/block-ads /2020/05/like-a-river /watch?v=dQw4w9WgXcQ /list?start=20 "
        "/x?sort=update&order=asc /page/2/ /?p=12 /item?id=7 /x?paged=2&cat=3",
        false);
}

#define HEX "9f86d081884c7d659a2feaa0c55ad015"

TEST(unsafe, tokens)
{
    check_targets("/x?_wpnonce=1 /x?token=ab%2B%5C /x?csrfmiddlewaretoken=a /x?sesskey=Zq1 "
                  "/x?authenticity_token=a /x?hash=5d41402a /x?" HEX "=1 /x?id=3&zz=" HEX " "
                  "/x?k=Zm9vQmFy8xQ2pL0aWv7T /x/form_key/" HEX "/ /x?page_nonce=1 /x?t=1;e4f1=" HEX,
                  true);
    check_targets("/x?id=" HEX " /story?sid=" HEX " /x?pageToken=" HEX " /x?cursor=" HEX " /c/" HEX
                  " /x?key=colour /a.css?token=1 /x?annonce=5 /token/economy /x?t=1700000000000 "
                  "/x?topic=GettingStartedWithGit2 /x?c=how-to-cook-rice-in-20-minutes",
                  false);
}

TEST(unsafe, administration_areas)
{
    check_targets("/admin /admin/users /wp-admin/ /blog/Administrator/index.php /admin.php?x=1 "
                  "/admin-ajax.php /back-office/x /?q=admin/modules /index.php?page=admin",
                  true);
    check_targets("/badminton /blog/admin-tips /becoming-an-admin /wp-admin/a.css /?author=admin "
                  "/author/admin/ /users/admin /wiki/User:Admin",
                  false);
}

TEST(unsafe, milder_anchors_need_something_to_act_on)
{
    check_anchors("/x?c=5", "Approve|Mark as read|Add to cart|Publish this post", true);
    check_anchors("/x?id=5", "Vote counting|Update|Next|Read", false);
    check_anchors("/newsletter", "Subscribe|Cancel", false);
}

static bool is_opened(const char *pattern, const char *target)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autofree char *text = g_strconcat("http://a.test", target, NULL);
    const Url url = canned_url(text, buffer);
    g_assert_cmpuint(unsafe_hazards(&url), !=, 0);
    return (unsafe_hazards(&url) & ~unsafe_accepted_by(pattern, &url)) == 0;
}

TEST(unsafe, an_include_opens_what_it_spells)
{
    g_assert_true(is_opened("/logout", "/logout"));
    g_assert_true(is_opened("\\blog[-_]?out\\b", "/a/log_out"));
    g_assert_true(is_opened("action=delete", "/admin/x?action=delete&nonce=1"));
    g_assert_true(is_opened("(?i)/(edit|Remove)/\\d+", "/remove/5"));
    g_assert_true(is_opened("/wp-admin/", "/wp-admin/users.php?paged=2"));
    g_assert_true(is_opened("token=", "/file?token=1"));
    g_assert_true(is_opened("/file\\?", "/file?token=1"));

    g_assert_false(is_opened("/wp-admin/", "/wp-admin/x.php?_wpnonce=1"));
    g_assert_false(is_opened("/admin/", "/admin/5/delete"));
    g_assert_false(is_opened("/index\\.php", "/index.php?action=rollback"));
    g_assert_false(is_opened("/index\\.php\\?title=", "/index.php?title=A&action=rollback"));
    static const char *const others[] = {"", ".*", "/catalog-outlet", "^https://a\\.test/", "\\"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_false(is_opened(others[i], "/logout"));
}
