/* A libFuzzer target: the skimmer against gumbo. The first byte chooses the options.
 *
 *     ./configure CC=clang CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined'
 *     make html-fuzz && ./html-fuzz -max_len=400 -max_total_time=60 CORPUS-FOLDER
 */
#include "../unit/html_support.h"

#include "web/html/avx2.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static HtmlReader *reader;
    if (!reader)
        reader = html_reader_new();
    if (size == 0)
        return 0;
    const HtmlOptions options = {
        .text = data[0] & 1U,
        .assets = data[0] & 2U,
        .charset = data[0] & 4U ? charset_utf8() : NULL,
        .xhtml = data[0] & 8U,
    };
    avx2_disabled = data[0] & 16U;
    html_assert_parsers_agree(reader, (Span){(const char *)data + 1, size - 1}, options);
    return 0;
}
