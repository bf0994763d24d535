#include "web/html/reference.h"

#include "base/hash.h"
#include "web/charset.h"
#include "web/html/bytes.h"

#include <gumbo.h>

/* The longest name is "CounterClockwiseContourIntegral". */
#define MAX_NAME_LENGTH 31
/* A lookup by gumbo takes microseconds; past this many it is quicker to give gumbo the whole page.
 */
#define MAX_LOOKUPS_A_PAGE 4096
#define MAX_CACHED 16384

#define LAST_CODE_POINT 0x10FFFF
#define REPLACEMENT_CHARACTER 0xFFFD

void references_init(References *references)
{
    *references = (References){
        .cache = g_hash_table_new_full(hash_string, g_str_equal, g_free, g_free),
        .scratch = g_string_new(NULL),
    };
}

void references_clear(References *references)
{
    g_hash_table_unref(references->cache);
    g_string_free(references->scratch, TRUE);
}

void references_start_page(References *references, size_t most)
{
    if (g_hash_table_size(references->cache) > MAX_CACHED)
        g_hash_table_remove_all(references->cache);
    references->lookups = 0;
    references->left = most;
    references->unsure = false;
}

static const GumboNode *last_child(const GumboNode *element)
{
    const GumboVector *children = &element->v.element.children;
    return children->data[children->length - 1];
}

/* `page` is "<b>&eacute;</b>" or "<b a='&eacute;'>". */
static char *decode_by_gumbo(const char *page, bool in_attribute)
{
    GumboOptions options = kGumboDefaultOptions;
    options.max_errors = 0;
    GumboOutput *output = gumbo_parse_with_options(&options, page, strlen(page));
    const GumboNode *element = last_child(last_child(output->root));
    char *text =
        g_strdup(in_attribute ? gumbo_get_attribute(&element->v.element.attributes, "a")->value
                              : last_child(element)->v.text.text);
    gumbo_destroy_output(&options, output);
    return text;
}

static Span look_up(References *references, Span reference, bool in_attribute)
{
    GString *page = g_string_assign(references->scratch, in_attribute ? "<b a='" : "<b>");
    g_string_append_len(page, reference.data, (gssize)reference.length);
    g_string_append(page, in_attribute ? "'>" : "</b>");

    char *text = g_hash_table_lookup(references->cache, page->str);
    if (text)
        return span_of(text);
    if (++references->lookups > MAX_LOOKUPS_A_PAGE) {
        references->unsure = true;
        return reference;
    }
    text = decode_by_gumbo(page->str, in_attribute);
    g_hash_table_insert(references->cache, g_strdup(page->str), text);
    return span_of(text);
}

static Span read_name(References *references, const char **at, const char *end, bool in_attribute)
{
    const char *start = *at;
    const char *after = start + 1;
    while (after < end && after - start <= MAX_NAME_LENGTH && g_ascii_isalnum(*after))
        after++;
    /* In href="?a=1&copy=2", "&copy" is no reference. */
    const bool is_query_parameter = in_attribute && after < end && *after == '=';
    if (after - start < 3 || is_query_parameter) {
        *at = after;
        return bytes_between(start, after);
    }
    *at = after < end && *after == ';' ? after + 1 : after;
    return look_up(references, bytes_between(start, *at), in_attribute);
}

static Span character_for_number(References *references, uint32_t number)
{
    GString *text = g_string_truncate(references->scratch, 0);
    if (number >= 0x80 && number <= 0x9F) {
        const char byte = (char)number;
        charset_decode(charset_for_label(SPAN("windows-1252")), (Span){&byte, 1}, text);
    } else {
        const bool valid = number != 0 && g_unichar_validate(number);
        g_string_append_unichar(text, valid ? number : REPLACEMENT_CHARACTER);
    }
    /* In gumbo a number such as &#4294967361; overflows, so the parsers could differ. */
    references->unsure |= number > LAST_CODE_POINT;
    return span_of_string(text);
}

static Span read_number(References *references, const char **at, const char *end)
{
    const bool hexadecimal = end - *at > 2 && ((*at)[2] | 0x20) == 'x';
    const char *digits = *at + (hexadecimal ? 3 : 2);
    const char *after = digits;
    uint32_t number = 0;
    for (; after < end && (hexadecimal ? g_ascii_isxdigit(*after) : g_ascii_isdigit(*after));
         after++) {
        const uint32_t digit = *after <= '9' ? *after - '0' : (*after | 0x20) - 'a' + 10;
        number = MIN(number * (hexadecimal ? 16 : 10) + digit, LAST_CODE_POINT + 1);
    }
    if (after == digits)
        return (Span){(*at)++, 1};
    *at = after < end && *after == ';' ? after + 1 : after;
    return character_for_number(references, number);
}

Span references_read(References *references, const char **at, const char *end, bool in_attribute)
{
    static const struct {
        char source[8];
        size_t length;
        Span text;
    } commonest[] = {
        {"&nbsp;", 6, {"\xC2\xA0", 2}}, {"&lt;", 4, {"<", 1}},    {"&gt;", 4, {">", 1}},
        {"&amp;", 5, {"&", 1}},         {"&quot;", 6, {"\"", 1}},
    };
    if (G_UNLIKELY(references->left == 0)) {
        references->unsure = true;
        *at = end;
        return SPAN("");
    }
    references->left--;
    const uint64_t word = word_at(*at);
    const size_t available = (size_t)(end - *at);
#pragma GCC unroll 5
    for (size_t i = 0; i < G_N_ELEMENTS(commonest); i++) {
        const size_t length = commonest[i].length;
        if ((word & word_mask(length)) == word_at(commonest[i].source) && length <= available) {
            *at += length;
            return commonest[i].text;
        }
    }
    if (available > 1 && (*at)[1] == '#')
        return read_number(references, at, end);
    return read_name(references, at, end, in_attribute);
}
