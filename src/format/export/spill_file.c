#include "format/export/spill_file.h"

#include "format/value.h"
#include "store/schema.h"

#include <errno.h>
#include <unistd.h>

/* The pieces of neighbouring keys make a block, which is found, read and cached as one. */
enum {
    KEYS_PER_BLOCK = 4,
    MAX_BYTES_IN_MEMORY = 7 << 20,
    BYTES_A_WRITE = 200 << 10, /* once there is a file anyway */
    CACHED_BLOCKS = 4096,
    MAX_CACHED_BLOCK_SIZE = 1024
};

/* Comes before each piece. */
typedef struct {
    uint32_t key;
    uint32_t length;
} Tag;

typedef struct {
    uint32_t block;
    uint32_t size; /* 0 while the slot is empty */
    char bytes[MAX_CACHED_BLOCK_SIZE];
} CachedBlock;

struct SpillFile {
    Db *db;
    GArray *starts; /* of uint64_t: where each block begins */
    int fd;         /* holds the first `filed` bytes, which are whole blocks; or -1 */
    uint64_t filed;
    GString *rest; /* the bytes after them */
    CachedBlock *cache;
    GString *large_block;
    GString *row; /* working space */
};

SpillFile *spill_file_new(Db *db)
{
    SpillFile *spill = g_new(SpillFile, 1);
    *spill = (SpillFile){
        .db = db,
        .starts = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
        .fd = -1,
        .rest = g_string_new(NULL),
        .cache = g_new0(CachedBlock, CACHED_BLOCKS),
        .large_block = g_string_new(NULL),
        .row = g_string_new(NULL),
    };
    return spill;
}

void spill_file_free(SpillFile *spill)
{
    if (spill->fd >= 0)
        close(spill->fd);
    g_array_unref(spill->starts);
    g_string_free(spill->rest, TRUE);
    g_free(spill->cache);
    g_string_free(spill->large_block, TRUE);
    g_string_free(spill->row, TRUE);
    g_free(spill);
}

static void fail(SpillFile *spill, int cause)
{
    g_autofree char *message =
        g_strdup_printf("cannot use a temporary file in %s (set TMPDIR for another folder): %s",
                        g_get_tmp_dir(), g_strerror(cause));
    db_fail(spill->db, message);
}

static int open_unlinked_file(void)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "evcrawl-XXXXXX", NULL);
    const int fd = g_mkstemp(path);
    if (fd >= 0)
        unlink(path);
    return fd;
}

static void write_to_file(SpillFile *spill)
{
    if (spill->fd < 0)
        spill->fd = open_unlinked_file();
    for (Span left = span_of_string(spill->rest); left.length > 0;) {
        const ssize_t written = spill->fd < 0 ? -1 : write(spill->fd, left.data, left.length);
        if (written < 0) {
            fail(spill, errno);
            break;
        }
        left = span_slice(left, (size_t)written, left.length);
    }
    spill->filed += spill->rest->len;
    g_string_free(spill->rest, TRUE);
    spill->rest = g_string_sized_new(BYTES_A_WRITE);
}

void spill_file_put(SpillFile *spill, int64_t key, Span bytes)
{
    if (key < 0 || key > SCHEMA_MAX_ID) {
        db_fail_as_damaged(spill->db, "an id is out of range");
        return;
    }
    while (spill->starts->len <= key / KEYS_PER_BLOCK) {
        if (spill->rest->len > (spill->filed > 0 ? BYTES_A_WRITE : MAX_BYTES_IN_MEMORY))
            write_to_file(spill);
        const uint64_t start = spill->filed + spill->rest->len;
        g_array_append_val(spill->starts, start);
    }
    const Tag tag = {(uint32_t)key, (uint32_t)bytes.length};
    append_span(spill->rest, (Span){(const char *)&tag, sizeof tag});
    append_span(spill->rest, bytes);
}

static Span read_block(SpillFile *spill, char *into, uint64_t start, size_t size)
{
    const ssize_t got = pread(spill->fd, into, size, (off_t)start);
    if (got == (ssize_t)size)
        return (Span){into, size};
    fail(spill, got < 0 ? errno : EIO);
    return (Span){0};
}

static Span find_block(SpillFile *spill, uint32_t block)
{
    if (block >= spill->starts->len)
        return (Span){0};
    const uint64_t *starts = &g_array_index(spill->starts, uint64_t, block);
    const uint64_t end =
        block + 1 < spill->starts->len ? starts[1] : spill->filed + spill->rest->len;
    const size_t size = end - starts[0];
    if (starts[0] >= spill->filed)
        return (Span){spill->rest->str + (starts[0] - spill->filed), size};
    if (size > MAX_CACHED_BLOCK_SIZE)
        return read_block(spill, g_string_set_size(spill->large_block, size)->str, starts[0], size);

    CachedBlock *slot = &spill->cache[block % CACHED_BLOCKS];
    if (slot->block != block || slot->size != size) {
        slot->block = block;
        slot->size = (uint32_t)read_block(spill, slot->bytes, starts[0], size).length;
    }
    return (Span){slot->bytes, slot->size};
}

Span spill_file_get(SpillFile *spill, uint32_t key)
{
    const Span block = find_block(spill, key / KEYS_PER_BLOCK);
    for (size_t at = 0; at < block.length;) {
        Tag tag;
        memcpy(&tag, block.data + at, sizeof tag);
        at += sizeof tag;
        if (tag.key == key)
            return span_slice(block, at, at + tag.length);
        at += tag.length;
    }
    return (Span){0};
}

/* A value is a byte for its type and, unless that is NULL, eight more: a number, or the length of
 * the text that follows. */
void spill_file_put_values(SpillFile *spill, int64_t key, const DbValue *values, size_t count)
{
    GString *row = g_string_truncate(spill->row, 0);
    for (const DbValue *value = values; value < values + count; value++) {
        const int type = value_is_missing(value) ? SQLITE_NULL : value->type;
        g_string_append_c(row, (char)type);
        if (type == SQLITE_NULL)
            continue;
        const int64_t word = type == SQLITE_TEXT ? (int64_t)value->bytes.length : value->integer;
        append_span(row, (Span){(const char *)&word, sizeof word});
        if (type == SQLITE_TEXT)
            append_span(row, value->bytes);
    }
    spill_file_put(spill, key, span_of_string(row));
}

void spill_file_get_values(SpillFile *spill, uint32_t key, DbValue *values, size_t count)
{
    const char *at = spill_file_get(spill, key).data;
    for (DbValue *value = values; value < values + count; value++) {
        value->type = at ? *at++ : SQLITE_NULL;
        if (value->type == SQLITE_NULL)
            continue;
        memcpy(&value->integer, at, sizeof value->integer);
        at += sizeof value->integer;
        if (value->type == SQLITE_TEXT) {
            value->bytes = (Span){at, (size_t)value->integer};
            at += value->bytes.length;
        }
    }
}
