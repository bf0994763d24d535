#include "web/html/transcript.h"

void transcript_init(Transcript *transcript)
{
    *transcript = (Transcript){.data = g_malloc0(BYTES_PADDING)};
}

void transcript_clear(Transcript *transcript)
{
    g_free(transcript->data);
}

void transcript_reserve(Transcript *transcript, size_t more)
{
    if (transcript->length + more <= transcript->capacity)
        return;
    transcript->capacity = 2 * transcript->length + more;
    transcript->data = g_realloc(transcript->data, transcript->capacity + BYTES_PADDING);
}

void transcript_append(Transcript *transcript, Span piece)
{
    if (piece.length == 0)
        return;
    transcript_reserve(transcript, piece.length + 1);
    memcpy(transcript->data + transcript->length, piece.data, piece.length);
    transcript->length += piece.length;
    transcript->data[transcript->length++] = '\0';
}
