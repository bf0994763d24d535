#include "canned.h"
#include "unit.h"
#include "web/challenge.h"
#include "web/judgement.h"

typedef struct {
    int status;
    const char *fields;
    const char *body;
} Sample;

#define SCRIPT "<script src=/app.js></script>"
#define SENTENCES "A captcha is a test that a site sets to tell people from programs. "
#define PARAGRAPH SENTENCES SENTENCES SENTENCES SENTENCES SENTENCES SENTENCES SENTENCES

static const Sample challenges[] = {
    {403, "CF-Mitigated: challenge", ""},
    {202, "x-amzn-waf-action: challenge", ""},
    {405, "x-amzn-waf-action: CAPTCHA", ""},
    {429, "x-vercel-mitigated: challenge", ""},
    {202, "sg-captcha: challenge", ""},
    {200, "x-dd-b: 1", ""},
    {200, "", "<title>Einen Moment</title><script>window._cf_chl_opt={cvId:'3'}</script>"},
    {404, "", "<SCRIPT>window._cf_chl_opt={}</SCRIPT>"},
    {403, "",
     "<p>Please enable JS</p><script src='https://ct.captcha-delivery.com/c.js'></script>"},
    {200, "", "<div id=\"px-captcha\"></div>" SCRIPT},
    {200, "", "<iframe src=/x>Request unsuccessful. Incapsula incident ID: 12-34</iframe>"},
    {200, "", "<meta http-equiv=refresh content=\"5; URL='/?bm-verify=AAQ'\">"},
    {200, "", "<script id=\"anubis_challenge\" type=application/json>{}</script>"},
    {200, "", "<title>Just a moment...</title>Enable JavaScript and\n cookies to continue" SCRIPT},
    {200, "", "<h1>Verify you are human</h1><form><div class=h-captcha></div></form>"},
    {503, "", "<h1>Checking your browser before accessing a.test</h1>"},
    {403, "", "<title>Attention Required!</title>"},
};

static const Sample near_misses[] = {
    {200, "cf-ray: 8f\nserver: cloudflare\nx-datadome: protected", "<p>Welcome" SCRIPT},
    {200, "",
     "<div id=root></div><script src=/cdn-cgi/challenge-platform/scripts/jsd/main.js></script>"},
    {200, "", "<p>Hello<script src='/_Incapsula_Resource?SWJIYLWA=7'></script>"},
    {200, "", "<title>Just a moment</title><p>A poem, short and still." SCRIPT},
    {200, "", "<title>Poll</title><form><div class=g-recaptcha></div></form>"},
    {200, "",
     "<form><textarea></textarea>Verify you are human<div class=g-recaptcha></div></form>"},
    {200, "", "<form><input type=password>Prove you're not a robot<i class=h-captcha></i></form>"},
    {200, "", "<p>Look for <code>window._cf_chl_opt</code> in the source." SCRIPT},
    {200, "", "<title>Are you a robot?</title><p>Sites ask to verify you are human.</p>"},
    {200, "",
     "<title>Just a moment: why sites verify you are human</title><div "
     "class=g-recaptcha></div>" SCRIPT "<p>Checking your browser. " PARAGRAPH PARAGRAPH},
    {403, "", "<title>403 Forbidden</title><h1>Access denied</h1>"},
    {503, "", "<title>Maintenance</title>We will be back in just a moment." SCRIPT},
    {404, "", "<title>Not found</title><form><div class=g-recaptcha></div></form>"},
    {200, "", "<script"},
    {200, "", "<title>"},
};

static bool detects(const Sample *sample)
{
    Canned canned;
    Response *response = canned_response(&canned, sample->fields);
    response->status = sample->status;
    return challenge_detect(response, span_of(sample->body));
}

TEST(challenge, is_known_by_its_headers_or_its_body)
{
    for (size_t i = 0; i < G_N_ELEMENTS(challenges); i++)
        if (!detects(&challenges[i]))
            g_error("missed: %s %s", challenges[i].fields, challenges[i].body);
}

TEST(challenge, is_not_seen_in_pages_that_resemble_one)
{
    for (size_t i = 0; i < G_N_ELEMENTS(near_misses); i++)
        if (detects(&near_misses[i]))
            g_error("taken for a challenge: %s", near_misses[i].body);
}

TEST(challenge, needs_a_sign_in_any_soup_of_tags)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) soup =
            canned_soup(random, "<|>|</|script|<script>|</script|<title>|</title>|<a |x| ", 30);
        g_assert_false(detects(&(Sample){403, "", soup->str}));
    }
}

TEST(judgement, only_a_whole_real_response_replaces_a_whole_page)
{
    const struct {
        int status;
        Reason reason;
        bool replaces;
    } cases[] = {
        {200, REASON_NONE, true},       {200, REASON_PARSER, true},
        {301, REASON_NONE, true},       {404, REASON_NONE, true},
        {410, REASON_NONE, true},       {200, REASON_TRUNCATED, false},
        {200, REASON_CODING, false},    {200, REASON_TIMEOUT, false},
        {200, REASON_CHALLENGE, false}, {404, REASON_CHALLENGE, false},
        {400, REASON_NONE, false},      {403, REASON_NONE, false},
        {500, REASON_NONE, false},      {503, REASON_THROTTLED, false},
        {999, REASON_NONE, false},      {0, REASON_RESET, false},
        {0, REASON_PROXY, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Judgement later = judgement_of(cases[i].status, cases[i].reason);
        g_assert_cmpint(judgement_replaces(later, JUDGEMENT_WHOLE), ==, cases[i].replaces);
    }
}
