/* Arrays with an element for every row, which may be larger than memory. They lie in a nameless
 * file beside the database, so the kernel keeps in memory only what there is room for. */
#pragma once

#include "store/db/db.h"

typedef struct {
    void *data;
    size_t size;
} Scratch;

/* `size` bytes of zeros. If they cannot be had, `db` fails and the result is false. */
bool scratch_open(Scratch *scratch, Db *db, size_t size);
void scratch_close(Scratch *scratch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scratch, scratch_close)

/* The descriptor of such a file, empty and not mapped; or -1, and `db` fails. */
int scratch_open_file(Db *db);
