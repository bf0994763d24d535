/* Reads the lines of a file into groups, and keeps the groups for our token or else those for "*".
 */
#include "web/robots.h"

#include "web/charset.h"
#include "web/field_syntax.h"
#include "web/lines.h"
#include "web/robots_rules.h"

#include <inttypes.h>

#define MAX_CRAWL_DELAY DAYS(365)

/* robots_to_text() can triple a rule by escaping it. So a file that we wrote ourselves, which its
 * first line shows, has a higher limit. */
#define KEPT_HEADING "# kept by " ROBOTS_TOKEN "\n"
#define KEPT_MAX_SIZE (4 * ROBOTS_MAX_SIZE)

struct Robots {
    RobotsRules *rules;
    Usec crawl_delay;
};

typedef enum {
    KEY_OTHER,
    KEY_USER_AGENT,
    KEY_ALLOW,
    KEY_DISALLOW,
    KEY_CRAWL_DELAY,
    KEY_SITEMAP,
} Key;

/* All the groups for one name, merged. */
typedef struct {
    bool named;
    bool takes_rules; /* the current group names it */
    bool takes_delay;
    RobotsRulesBuilder *rules;
    Usec crawl_delay;
} Audience;

/* Only a rule ends a group's list of agents (RFC 9309, 2.2.4), but a Crawl-delay is clearly meant
 * only for the agents above it. In "User-agent: a / Crawl-delay: 9 / User-agent: b / Disallow: /x",
 * both get the rule and only "a" the delay. So the two are tracked separately. */
typedef struct {
    Span token;
    Audience ours;
    Audience anyone;
    bool after_rule;
    bool after_delay;
} Parser;

static Key key_named(Span name)
{
    /* Includes common misspellings, whose authors expect to be obeyed all the same. */
    static const struct {
        const char *name;
        Key key;
    } keys[] = {
        {"disallow", KEY_DISALLOW},       {"allow", KEY_ALLOW},
        {"user-agent", KEY_USER_AGENT},   {"sitemap", KEY_SITEMAP},
        {"crawl-delay", KEY_CRAWL_DELAY}, {"useragent", KEY_USER_AGENT},
        {"user agent", KEY_USER_AGENT},   {"user_agent", KEY_USER_AGENT},
        {"dissallow", KEY_DISALLOW},      {"disalow", KEY_DISALLOW},
        {"dissalow", KEY_DISALLOW},       {"site-map", KEY_SITEMAP},
        {"crawldelay", KEY_CRAWL_DELAY},  {"crawl delay", KEY_CRAWL_DELAY},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (span_equal_nocase(name, span_of(keys[i].name)))
            return keys[i].key;
    return KEY_OTHER;
}

/* "key: value", or two words with the colon forgotten. */
static Key split_line(Span line, Span *value)
{
    line = span_trim(span_cut(&line, '#'));
    Span rest = line;
    const Key key = key_named(span_trim(span_cut(&rest, ':')));
    *value = span_trim(rest);
    if (key != KEY_OTHER || line.length == 0)
        return key;
    const Span name = field_cut_word(&line);
    *value = field_cut_word(&line);
    return line.length == 0 ? key_named(name) : KEY_OTHER;
}

/* "EvCrawl/1.0 (+url)" names "EvCrawl". */
static Span product_of(Span agent)
{
    size_t length = 0;
    while (length < agent.length && (g_ascii_isalnum(agent.data[length]) ||
                                     agent.data[length] == '-' || agent.data[length] == '_'))
        length++;
    return (Span){agent.data, length};
}

static void note_agent(const Parser *parser, Audience *audience, bool named)
{
    audience->named |= named;
    audience->takes_rules = named || (audience->takes_rules && !parser->after_rule);
    audience->takes_delay =
        named || (audience->takes_delay && !parser->after_rule && !parser->after_delay);
}

static void read_agent(Parser *parser, Span agent)
{
    note_agent(parser, &parser->ours,
               parser->token.length > 0 && span_equal_nocase(product_of(agent), parser->token));
    note_agent(parser, &parser->anyone, span_equal(field_cut_word(&agent), SPAN("*")));
    parser->after_rule = false;
    parser->after_delay = false;
}

static void read_rule(Parser *parser, Span pattern, bool allow)
{
    parser->after_rule = true;
    if (parser->ours.takes_rules)
        robots_rules_add(parser->ours.rules, pattern, allow);
    else if (parser->anyone.takes_rules && !parser->ours.named)
        robots_rules_add(parser->anyone.rules, pattern, allow);
}

/* Of several delays the longest counts. A decimal comma is read as a point. */
static void read_delay(Parser *parser, Span value)
{
    parser->after_delay = true;
    g_autofree char *number = span_dup(value);
    if (!number || !(g_ascii_isdigit(number[0]) || number[0] == '.' || number[0] == '+'))
        return;
    const double seconds = g_ascii_strtod(g_strdelimit(number, ",", '.'), NULL);
    if (!(seconds > 0))
        return;
    const Usec delay = (Usec)MIN(seconds * SECONDS(1) + 0.5, (double)MAX_CRAWL_DELAY);
    if (parser->ours.takes_delay)
        parser->ours.crawl_delay = MAX(parser->ours.crawl_delay, delay);
    if (parser->anyone.takes_delay)
        parser->anyone.crawl_delay = MAX(parser->anyone.crawl_delay, delay);
}

/* The lines to read. UTF-8 is not validated: rules are bytes. `decoded` holds a UTF-16 file. */
static Span readable_text(Span file, GString *decoded)
{
    const size_t limit =
        span_has_prefix(file, SPAN(KEPT_HEADING)) ? KEPT_MAX_SIZE : ROBOTS_MAX_SIZE;
    const bool cut = file.length >= limit;
    file.length = MIN(file.length, limit);
    size_t skipped = 0;
    const Charset *charset = charset_from_bom(file, &skipped);
    if (charset && charset != charset_utf8()) {
        charset_decode(charset, span_slice(file, skipped, file.length), decoded);
        file = span_of_string(decoded);
    } else {
        /* Editors leave parts of a byte order mark, too. */
        for (const char *mark = "\xef\xbb\xbf"; *mark && file.length > 0 && file.data[0] == *mark;
             mark++)
            file = span_slice(file, 1, file.length);
    }
    return cut ? lines_complete(file) : file;
}

Robots *robots_parse(Span file, const char *token, RobotsSitemapFn *on_sitemap, void *user)
{
    Parser parser = {
        .token = span_of(token),
        .ours.rules = robots_rules_draft(),
        .anyone.rules = robots_rules_draft(),
    };
    g_autoptr(GString) decoded = g_string_new(NULL);
    for (Span rest = readable_text(file, decoded); rest.data;) {
        Span value = {0};
        const Key key = split_line(lines_cut(&rest), &value);
        if (key == KEY_USER_AGENT)
            read_agent(&parser, value);
        else if (key == KEY_ALLOW || key == KEY_DISALLOW)
            read_rule(&parser, value, key == KEY_ALLOW);
        else if (key == KEY_CRAWL_DELAY)
            read_delay(&parser, value);
        else if (key == KEY_SITEMAP && on_sitemap && value.length > 0)
            on_sitemap(value, user);
    }
    const Audience *kept = parser.ours.named ? &parser.ours : &parser.anyone;
    robots_rules_discard(parser.ours.named ? parser.anyone.rules : parser.ours.rules);
    Robots *robots = g_new(Robots, 1);
    *robots = (Robots){robots_rules_finish(kept->rules), kept->crawl_delay};
    return robots;
}

void robots_free(Robots *robots)
{
    if (robots)
        g_free(robots->rules);
    g_free(robots);
}

static RobotsRule deciding_rule(const Robots *robots, Span target)
{
    if (span_equal(target, SPAN("/robots.txt")))
        return (RobotsRule){.allow = true};
    return robots_rules_match(robots->rules, target.length > 0 ? target : SPAN("/"));
}

bool robots_allows(const Robots *robots, Span target)
{
    return deciding_rule(robots, target).allow;
}

static GString *append_rule(GString *text, RobotsRule rule)
{
    g_string_append(text, rule.allow ? "Allow: " : "Disallow: ");
    return g_string_append_len(text, rule.pattern.data, (gssize)rule.pattern.length);
}

char *robots_deciding_rule(const Robots *robots, Span target)
{
    const RobotsRule rule = deciding_rule(robots, target);
    return rule.pattern.data ? g_string_free(append_rule(g_string_new(NULL), rule), FALSE) : NULL;
}

Usec robots_crawl_delay(const Robots *robots)
{
    return robots->crawl_delay;
}

char *robots_to_text(const Robots *robots)
{
    GString *text = g_string_new("User-agent: *\n");
    if (robots->crawl_delay > 0)
        g_string_append_printf(text, "Crawl-delay: %" PRId64 ".%06" PRId64 "\n",
                               robots->crawl_delay / SECONDS(1), robots->crawl_delay % SECONDS(1));
    for (uint32_t i = 0; i < robots_rules_count(robots->rules); i++)
        g_string_append_c(append_rule(text, robots_rules_at(robots->rules, i)), '\n');
    if (text->len >= ROBOTS_MAX_SIZE)
        g_string_prepend(text, KEPT_HEADING);
    return g_string_free(text, FALSE);
}
