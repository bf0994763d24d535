#include "html_soup.h"

#include <stdbool.h>
#include <string.h>

#define PICK(random, array) ((array)[g_rand_int_range(random, 0, G_N_ELEMENTS(array))])

/* Faults hide in how a few elements interact, so each page draws on a few of these groups. */
static const char *const groups[] = {
    "a a span b",
    "a i b font nobr em",
    "a p div nav",
    "ul ol li dl dd dt address",
    "h1 h2 p a",
    "table tr td th a",
    "table tbody thead tfoot caption colgroup col tr td",
    "form input button label fieldset legend",
    "select option optgroup datalist textarea",
    "svg g path a title desc foreignObject style",
    "math mi mtext mglyph annotation-xml svg",
    "template noscript head body html",
    "script style title meta link base noscript",
    "header footer aside main section",
    "x-one x-two picture span time abbr",
    "img br hr area wbr image source keygen",
    "object applet marquee video iframe embed",
    "ruby rt rp rb rtc p",
    "pre listing blockquote center figcaption details summary menu hgroup figure dir article",
    "frameset frame noframes noembed xmp plaintext isindex menuitem bgsound basefont param track",
    "A DIV P Span TD",
};

static const char *const attributes[] = {
    " role=navigation",
    " ROLE=\"banner\"",
    " role='x contentinfo'",
    " class=\"a b\"role=\"main\"",
    " rel=\"nofollow\"",
    " rel=canonical href=/c",
    " class=\"a > b\"",
    " title='it > is'",
    " title=\"it's\"",
    " x=\"y=\"",
    " x = \">\"",
    " x=a\"b",
    " x=\"<a href=no>\"",
    " alt=\" an  image \"",
    " src=/s srcset=\"/1 1x, /2 2x\"",
    " type=hidden",
    " name=robots content=noindex",
    " http-equiv=refresh content=\"0; /r\"",
    " charset=koi8-r",
    " href=\"?a=1&copy=2&amp;b&lt&not;&notit\r\n\xC3\xA9\"",
    " xlink:href=/x",
    "\nhidden",
    "/",
    " /",
    " =",
    " class=\"a long value, which makes the tag longer than any vector or window that is used\"",
};

static const char *const texts[] = {
    " ",
    "\n",
    "\r\n",
    "&amp;",
    "&nbsp;",
    "&am",
    "p;",
    "&#10;",
    "&#x41",
    "&#150;",
    "&#0;",
    "&#",
    "&eacute;",
    "&notit;",
    "&Tab;",
    "\xC3\xA9",
    "\xC3",
    "\xA9",
    "\x01",
    "\xC2\x81",
    "<",
    ">",
    "\"",
    "'",
    "<!-- c -->",
    "<!-->",
    "<!--",
    "-->",
    "--!>",
    "<?x?>",
    "</ x>",
    "</>",
    "<![CDATA[",
    "]]>",
    "<!DOCTYPE html>",
    "\xEF\xBF\xBE",
    "&#xFDD0;",
    "&#1114112;",
    "&#1;",
    "\f",
    "\v",
};

static const char *const prologues[] = {
    "",
    "<!DOCTYPE html>",
    "<!doctype html><html><head></head><body>",
    "<!-- c --> <!DOCTYPE HTML PUBLIC \"-//W3C//DTD HTML 4.01 Transitional//EN\"><body>",
};

typedef struct {
    GRand *random;
    GString *page;
    GPtrArray *names;
    GPtrArray *open;
    int sloppiness; /* in per cent */
} Cook;

static bool chance(const Cook *cook, int per_cent)
{
    return g_rand_int_range(cook->random, 0, 100) < per_cent;
}

static char *any_name(const Cook *cook)
{
    return cook->names->pdata[g_rand_int_range(cook->random, 0, (gint32)cook->names->len)];
}

/* Pieces of attributes, in any order. */
static void add_attribute_crumbs(Cook *cook)
{
    static const char *const crumbs[] = {
        " ",    " ", " ",   "=",    "=",    "\"",     "'",        "/",   ">",
        "\r\n", "x", "rel", "href", "role", "banner", "\xC3\xA9", "&lt",
    };
    g_string_append_c(cook->page, ' ');
    while (chance(cook, 90))
        g_string_append(cook->page, PICK(cook->random, crumbs));
}

static void add_start_tag(Cook *cook)
{
    char *name = any_name(cook);
    const bool whole_table = strcmp(name, "table") == 0 && chance(cook, 60);
    g_string_append_printf(cook->page, "<%s", name);
    if (g_ascii_strcasecmp(name, "a") == 0 && chance(cook, 75))
        g_string_append_printf(cook->page, " href=\"/%zu\"", cook->page->len);
    while (chance(cook, 25))
        g_string_append(cook->page, PICK(cook->random, attributes));
    if (chance(cook, 4))
        add_attribute_crumbs(cook);
    g_string_append(cook->page, whole_table ? "><tr><td>" : ">");
    g_ptr_array_add(cook->open, name);
}

static void add_end_tag(Cook *cook)
{
    const char *name = any_name(cook);
    while (cook->open->len > 0) {
        name = g_ptr_array_steal_index(cook->open, cook->open->len - 1);
        if (!chance(cook, cook->sloppiness))
            break;
    }
    if (chance(cook, cook->sloppiness))
        name = any_name(cook);
    g_string_append_printf(cook->page, "</%s%s>", name, chance(cook, 3) ? " " : "");
}

static void add_text(Cook *cook)
{
    if (chance(cook, 70))
        g_string_append_printf(cook->page, "w%zu", cook->page->len);
    else if (chance(cook, 3))
        g_string_append_c(cook->page, '\0');
    else
        g_string_append(cook->page, PICK(cook->random, texts));
}

static GPtrArray *choose_names(GRand *random)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(names, g_strdup("a"));
    for (int count = g_rand_int_range(random, 1, 5); count > 0; count--) {
        g_auto(GStrv) group = g_strsplit(PICK(random, groups), " ", 0);
        for (char **name = group; *name; name++)
            if (g_rand_int_range(random, 0, 3) > 0)
                g_ptr_array_add(names, g_strdup(*name));
    }
    return names;
}

void html_soup(GRand *random, GString *page)
{
    g_autoptr(GPtrArray) names = choose_names(random);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    Cook cook = {random, page, names, open, .sloppiness = g_rand_int_range(random, 0, 50)};

    g_string_assign(page, PICK(random, prologues));
    /* Some pages cross the end of one of the skimmer's stretches. */
    if (chance(&cook, 2))
        g_string_append_printf(page, "%*s", g_rand_int_range(random, 3900, 4100), "");
    for (int tokens = g_rand_int_range(random, 1, 40); tokens > 0; tokens--) {
        if (chance(&cook, 38))
            add_start_tag(&cook);
        else if (chance(&cook, 50))
            add_end_tag(&cook);
        else
            add_text(&cook);
    }
    if (chance(&cook, 10))
        g_string_truncate(page, g_rand_int_range(random, 0, (gint32)page->len + 1));
}
