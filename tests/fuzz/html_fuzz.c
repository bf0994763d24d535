/* The skimmer against gumbo. The input is a byte of options, then a page. */
#include "../unit/html_support.h"
#include "fuzz.h"

#include "web/html/avx2.h"

void fuzz_one(Span input)
{
    static HtmlReader *reader;
    if (!reader)
        reader = html_reader_new();
    const uint8_t choice = fuzz_take_byte(&input);
    const HtmlOptions options = {
        .text = choice & 1U,
        .document = choice & 1U,
        .lines = choice & 1U,
        .assets = choice & 2U,
        .charset = choice & 4U ? charset_utf8() : NULL,
        .xhtml = choice & 8U,
    };
    avx2_disabled = choice & 16U;
    html_assert_parsers_agree(reader, input, options);
}
