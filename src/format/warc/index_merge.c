#include "format/warc/index_merge.h"

#include "base/error.h"
#include "format/warc/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char *path;
    guint number;
    FILE *file;
    char *line;
    size_t capacity;
} Source;

static void source_free(gpointer data)
{
    Source *source = data;
    if (source->file)
        (void)fclose(source->file);
    free(source->line);
    g_free(source->path);
    g_free(source);
}

static int compare_lines(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer user)
{
    return strcmp(((const Source *)a)->line, ((const Source *)b)->line);
}

/* Puts the source into `waiting` by its next line, if it has one. */
static bool advance(Source *source, GSequence *waiting, GError **error)
{
    if (source->file && getline(&source->line, &source->capacity, source->file) > 0)
        g_sequence_insert_sorted(waiting, source, compare_lines, NULL);
    else if (!source->file || ferror(source->file))
        return error_failed(error, "cannot read %s: %s", source->path, g_strerror(errno));
    return true;
}

bool index_merge(const GPtrArray *warc_paths, IndexLineFn *on_line, void *user, GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(source_free);
    g_autoptr(GSequence) waiting = g_sequence_new(NULL);
    for (guint i = 0; i < warc_paths->len; i++) {
        Source *source = g_new(Source, 1);
        *source = (Source){.path = warc_index_name(warc_paths->pdata[i]), .number = i};
        g_ptr_array_add(sources, source);
        source->file = fopen(source->path, "re");
        if (!advance(source, waiting, error))
            return false;
    }
    while (!g_sequence_is_empty(waiting)) {
        GSequenceIter *first = g_sequence_get_begin_iter(waiting);
        Source *source = g_sequence_get(first);
        g_sequence_remove(first);
        on_line(span_of(source->line), source->number, user);
        if (!advance(source, waiting, error))
            return false;
    }
    return true;
}
