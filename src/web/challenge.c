/* Some walls name their challenge in a header, which settles the matter. The others are known by
 * the body, where a mistake would cost a real page. So a body must first be nearly empty, as every
 * challenge is and no article about them is. Then it needs either markup that only a wall's
 * challenge has, or two weaker signs. */
#include "web/challenge.h"

#include "web/html/html.h"

enum {
    MAX_TEXT = 1500,
    MAX_LINKS = 10,
    MAX_TEXT_FOR_WEAK_SIGNS = 800,
    MAX_LINKS_FOR_WEAK_SIGNS = 4,
    MAX_TITLE = 200,
    MAX_BODY = 512 << 10,
};

/* An absent value stands for any. Headers that a wall also adds to the pages that it lets through,
 * such as cf-ray and x-datadome, prove nothing and are not here. */
static const struct {
    const char *name;
    const char *value;
} challenge_fields[] = {
    {"cf-mitigated", "challenge"},       /* Cloudflare */
    {"x-amzn-waf-action", "challenge"},  /* AWS WAF */
    {"x-amzn-waf-action", "captcha"},    /* AWS WAF */
    {"x-vercel-mitigated", "challenge"}, /* Vercel */
    {"x-vercel-challenge-token", NULL},  /* Vercel */
    {"sg-captcha", "challenge"},         /* SiteGround */
    {"x-dd-b", NULL},                    /* DataDome */
};

/* All lists below are in lower case and end in NULL. */

/* Likewise not the sensors that walls put into ordinary pages, such as Cloudflare's
 * /cdn-cgi/challenge-platform/scripts/jsd/main.js or Imperva's _Incapsula_Resource?SWJIYLWA. */
static const char *const challenge_markup[] = {
    "_cf_chl_opt",                   /* Cloudflare */
    "cf-browser-verification",       /* Cloudflare */
    "/orchestrate/chl_page",         /* Cloudflare */
    "window.gokuprops",              /* AWS WAF */
    "captcha-delivery.com",          /* DataDome */
    "\"px-captcha\"",                /* HUMAN */
    "captcha.px-cdn.net",            /* HUMAN */
    "incapsula incident id",         /* Imperva */
    "_incapsula_resource?cwudnsai",  /* Imperva */
    "_incapsula_resource?swudnsai",  /* Imperva */
    "sec-if-cpt-container",          /* Akamai */
    "/_sec/cp_challenge/",           /* Akamai */
    "bm-verify=",                    /* Akamai */
    "sucuri_cloudproxy_js",          /* Sucuri */
    "/.well-known/sgcaptcha/",       /* SiteGround */
    "/.well-known/ddos-guard/js-ch", /* DDoS-Guard */
    "\"anubis_challenge\"",          /* Anubis */
    "/errors/validatecaptcha",       /* Amazon */
    NULL,
};

static const char *const captcha_markup[] = {
    "g-recaptcha", "h-captcha",           "cf-turnstile", "captcha",
    "challenge",   "_incapsula_resource", "kpsdk",        NULL,
};

static const char *const challenge_titles[] = {
    "just a moment",
    "one moment, please",
    "attention required",
    "checking your browser",
    "pardon our interruption",
    "human verification",
    "bot verification",
    "verify you are",
    "verifying you",
    "making sure you",
    "are you a robot",
    "are you human",
    "are you a human",
    "robot check",
    "robot challenge",
    "security check",
    "client challenge",
    "ddos-guard",
    "access to this page has been denied",
    NULL,
};

static const char *const challenge_phrases[] = {
    "checking your browser",
    "verifying your browser",
    "checking if the site connection is secure",
    "enable javascript and cookies to continue",
    "enable js and disable any ad blocker",
    "you are human",
    "you are a human",
    "re not a robot",
    "re not a bot",
    "think you were a bot",
    "unusual traffic from your",
    "complete the security check",
    "your request is being verified",
    NULL,
};

/* What a first look at a page finds. */
typedef struct {
    char text[MAX_TEXT + 1]; /* visible, in lower case, with its white space collapsed */
    size_t text_length;
    Span title;
    unsigned links;
    bool can_be_passed;  /* it has a script, a form, a frame or a refresh */
    bool has_own_matter; /* a message to write, a password to type, or code shown as an example */
} Glance;

static bool has_challenge_field(const Response *response)
{
    for (size_t i = 0; i < G_N_ELEMENTS(challenge_fields); i++) {
        const Span value = response_field(response, span_of(challenge_fields[i].name));
        const Span expected = span_of(challenge_fields[i].value);
        if (value.data && (!expected.data || span_equal_nocase(value, expected)))
            return true;
    }
    return false;
}

static bool contains(Span text, Span part)
{
    return memmem(text.data, text.length, part.data, part.length) != NULL;
}

/* g_ascii_tolower() would be a call for each byte. */
static char lower_case(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static void add_text(Glance *glance, Span text)
{
    size_t length = glance->text_length;
    for (size_t i = 0; i < text.length && length < MAX_TEXT; i++) {
        if (!g_ascii_isspace(text.data[i]))
            glance->text[length++] = lower_case(text.data[i]);
        else if (length > 0 && glance->text[length - 1] != ' ')
            glance->text[length++] = ' ';
    }
    glance->text_length = length;
}

static Span name_of_tag(Span tag)
{
    size_t length = 0;
    while (length < tag.length && g_ascii_isalnum(tag.data[length]))
        length++;
    return span_slice(tag, 0, length);
}

/* The length and the first letter rule out nearly all names. */
static inline bool is_named(Span name, Span lower)
{
    return name.length == lower.length && lower_case(name.data[0]) == lower.data[0] &&
           span_equal_nocase(name, lower);
}

/* Removes from `rest`, and returns, all that comes before the end tag of that name. */
static Span take_raw_text(Span *rest, Span name)
{
    const Span whole = *rest;
    for (span_cut(rest, '<'); rest->data; span_cut(rest, '<')) {
        if (span_has_prefix(*rest, SPAN("/")) &&
            span_equal_nocase(name_of_tag(span_slice(*rest, 1, rest->length)), name)) {
            const size_t length = whole.length - rest->length - 1;
            *rest = span_slice(whole, length, whole.length);
            return span_slice(whole, 0, length);
        }
    }
    return whole;
}

static void note_tag(Glance *glance, Span tag, Span *rest)
{
    const Span name = name_of_tag(tag);
    if (name.length == 0)
        return;
    if (is_named(name, SPAN("a"))) {
        glance->links++;
    } else if (is_named(name, SPAN("title"))) {
        const Span title = span_trim(take_raw_text(rest, name));
        glance->title = glance->title.data ? glance->title : title;
    } else if (is_named(name, SPAN("style"))) {
        take_raw_text(rest, name);
    } else if (is_named(name, SPAN("script"))) {
        take_raw_text(rest, name);
        glance->can_be_passed = true;
    } else if (is_named(name, SPAN("form")) || is_named(name, SPAN("iframe")) ||
               (is_named(name, SPAN("meta")) && contains(tag, SPAN("efresh")))) {
        glance->can_be_passed = true;
    } else if (is_named(name, SPAN("textarea")) || is_named(name, SPAN("pre")) ||
               (is_named(name, SPAN("input")) &&
                (contains(tag, SPAN("password")) || contains(tag, SPAN("email"))))) {
        glance->has_own_matter = true;
    }
}

/* This is no parser, since every error and every short page comes through here: it hops from tag to
 * tag, and gives up (false) as soon as the page has too much text or too many links for a
 * challenge. */
static bool glance_at(Span html, Glance *glance)
{
    for (Span rest = html; rest.data;) {
        add_text(glance, span_cut(&rest, '<'));
        if (rest.data) {
            const Span tag = span_cut(&rest, '>');
            note_tag(glance, tag, &rest);
        }
        if (glance->text_length == MAX_TEXT || glance->links > MAX_LINKS)
            return false;
    }
    return true;
}

static bool contains_any(const char *text, const char *const *parts)
{
    for (; *parts; parts++)
        if (strstr(text, *parts))
            return true;
    return false;
}

/* A mark that also stands in the visible text is being talked about, as in a note that says "look
 * for _cf_chl_opt". Imperva's "incident id" is the one that a wall itself shows. */
static bool has_markup(const char *html, const Glance *glance, const char *const *marks)
{
    for (; *marks; marks++)
        if (strstr(html, *marks) && (!strstr(glance->text, *marks) || strchr(*marks, ' ')))
            return true;
    return false;
}

static bool has_challenge_title(const Glance *glance)
{
    if (glance->title.length == 0 || glance->title.length > MAX_TITLE)
        return false;
    g_autofree char *title = g_ascii_strdown(glance->title.data, (gssize)glance->title.length);
    return contains_any(title, challenge_titles);
}

/* One alone is not enough: a poem may be called "Just a moment", and a poll may have a captcha. */
static bool has_two_weak_signs(int status, const char *html, const Glance *glance)
{
    if (glance->has_own_matter || glance->text_length > MAX_TEXT_FOR_WEAK_SIGNS ||
        glance->links > MAX_LINKS_FOR_WEAK_SIGNS)
        return false;
    const int words = has_challenge_title(glance) + contains_any(glance->text, challenge_phrases);
    const bool turns_away = status == 202 || status == 403 || status == 429 || status == 503;
    const bool has_captcha = glance->can_be_passed && has_markup(html, glance, captcha_markup);
    return words + turns_away + has_captcha >= 2;
}

/* Rules out nearly every page that has been parsed already, without a look at its bytes. */
static bool has_too_many_links(const HtmlPage *page)
{
    unsigned links = 0;
    for (size_t i = 0; i < page->link_count && links <= MAX_LINKS; i++)
        links += page->links[i].kind == LINK_A;
    return links > MAX_LINKS;
}

bool challenge_detect(const Response *response, Span html)
{
    if (has_challenge_field(response))
        return true;
    if (html.length == 0 || html.length > MAX_BODY ||
        (response->page && has_too_many_links(response->page)))
        return false;
    Glance glance = {0};
    if (!glance_at(html, &glance) || (response->status == 200 && !glance.can_be_passed))
        return false;
    g_autofree char *lower = g_ascii_strdown(html.data, (gssize)html.length);
    return has_markup(lower, &glance, challenge_markup) ||
           has_two_weak_signs(response->status, lower, &glance);
}
