#include "fold.h"

#include "base/span.h"

#include <stdio.h>

#define LINE_WIDTH 80

/* A new line must not read as a request, nor the old one as the end of a sentence or an escape. */
static bool may_break_at(const char *space)
{
    return *space == ' ' && !strchr(".!?)\"\\ ", space[-1]) && !strchr(".' ", space[1]);
}

static void print_folded(Span line)
{
    while (line.length > LINE_WIDTH) {
        size_t end = LINE_WIDTH;
        while (end > 0 && !may_break_at(line.data + end))
            end--;
        if (end == 0)
            break;
        printf("%.*s\n", (int)end, line.data);
        line = span_slice(line, end + 1, line.length);
    }
    printf("%.*s\n", SPAN_ARGS(line));
}

static bool is_request(Span line, const char *name)
{
    return span_equal(span_cut(&line, ' '), span_of(name));
}

void fold_print(const char *page)
{
    bool literal = false, is_tag = false;
    for (Span rest = span_of(page); rest.length > 0;) {
        const Span line = span_cut(&rest, '\n');
        if (is_request(line, ".EX") || is_request(line, ".nf") || is_request(line, ".TS"))
            literal = true;
        if (is_request(line, ".EE") || is_request(line, ".fi") || is_request(line, ".TE"))
            literal = false;
        if (literal || is_tag || span_has_prefix(line, SPAN(".")))
            printf("%.*s\n", SPAN_ARGS(line));
        else
            print_folded(line);
        is_tag = is_request(line, ".TP");
    }
}
