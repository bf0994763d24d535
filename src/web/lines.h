/* Lines of text files as any system ends them: LF, CR LF or CR. */
#pragma once

#include "base/span.h"

/* Like span_cut(): after the last line, which may be empty, `rest` is absent. */
static inline Span lines_cut(Span *rest)
{
    const Span whole = *rest;
    size_t end = 0;
    while (end < whole.length && whole.data[end] != '\n' && whole.data[end] != '\r')
        end++;
    if (end == whole.length) {
        *rest = (Span){0};
        return whole;
    }
    const bool pair = span_has_prefix(span_slice(whole, end, whole.length), SPAN("\r\n"));
    *rest = span_slice(whole, end + (pair ? 2 : 1), whole.length);
    return span_slice(whole, 0, end);
}

/* Without a last line that lacks its ending. */
static inline Span lines_complete(Span text)
{
    while (text.length > 0 && text.data[text.length - 1] != '\n' &&
           text.data[text.length - 1] != '\r')
        text.length--;
    return text;
}
