/* Where a result goes: standard output, a device or pipe, or a file. A file is written under a
 * temporary name and replaces the old one only once it is whole; it is gzipped if its name ends in
 * ".gz". A write that fails is remembered, later ones do nothing, and output_finish() reports it.
 */
#pragma once

#include "base/span.h"

#include <stdint.h>

typedef struct OutputSink OutputSink;

/* Private, but for the inline functions below. */
typedef struct {
    char *next; /* the free part of the buffer */
    char *end;
    OutputSink *sink;
} Output;

/* A `path` of NULL or "-" is standard output. Refuses to write over any SQLite file, or the
 * journals of `database`, which is the one this process has open. */
Output *output_open(const char *path, const char *database, GError **error);

/* Writes out the rest and syncs it. A result of several files finishes all before it commits any.
 */
bool output_finish(Output *output, GError **error);

/* Finishes, if that is still to do, and puts the file in its place. */
bool output_commit(Output *output, GError **error);

/* A file that was not committed is removed, as it is when a signal ends the program. */
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

bool output_is_gzip_name(const char *path);

/* For giving up early. */
bool output_failed(const Output *output);

/* Whether this is a file that gets replaced, so that others can be put beside it. */
bool output_is_file(const Output *output);

/* Whether the two would end up in one file or stream, by whatever names. Before either is finished.
 */
bool output_same_place(const Output *a, const Output *b);

void output_write_through(Output *output, Span bytes);

static inline void output_write(Output *output, Span bytes)
{
    if (bytes.length >= (size_t)(output->end - output->next))
        output_write_through(output, bytes);
    else if (bytes.length > 0)
        output->next = mempcpy(output->next, bytes.data, bytes.length);
}

static inline void output_text(Output *output, const char *text)
{
    output_write(output, span_of(text));
}

static inline void output_char(Output *output, char c)
{
    output_write(output, (Span){&c, 1});
}

void output_integer(Output *output, int64_t number);

void output_printf(Output *output, const char *format, ...) G_GNUC_PRINTF(2, 3);
