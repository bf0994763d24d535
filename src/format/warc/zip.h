/* Writes a ZIP file whose entries are not compressed, so that a reader can seek in them. */
#pragma once

#include "format/output.h"

typedef struct Zip Zip;

/* Borrows `output`. The first failure is remembered, and zip_finish() reports it. */
Zip *zip_new(Output *output);
void zip_free(Zip *zip);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Zip, zip_free)

void zip_begin_entry(Zip *zip, const char *name);
void zip_write(Zip *zip, Span bytes);

typedef struct {
    int64_t size;
    char hash[sizeof "sha256:" + 64];
} ZipEntry;

ZipEntry zip_end_entry(Zip *zip);

bool zip_finish(Zip *zip, GError **error);
