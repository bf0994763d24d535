#include "format/warc/zip.h"

#include "base/error.h"

#include <archive.h>
#include <archive_entry.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <time.h>

struct Zip {
    struct archive *writer;
    Output *output; /* NULL once the file is given up */
    char *failure;
    EVP_MD_CTX *hash; /* of the current entry, like `size` */
    int64_t size;
};

static la_ssize_t write_block(G_GNUC_UNUSED struct archive *writer, void *user, const void *bytes,
                              size_t length)
{
    const Zip *zip = user;
    if (zip->output)
        output_write(zip->output, (Span){bytes, length});
    return (la_ssize_t)length;
}

static void check(Zip *zip, la_ssize_t result)
{
    if (result >= ARCHIVE_OK || result == ARCHIVE_WARN || zip->failure)
        return;
    const char *message = archive_error_string(zip->writer);
    zip->failure = g_strdup(message ? message : "libarchive gives no reason");
}

static void check_hashing(int result)
{
    if (!result)
        g_error("libcrypto cannot compute SHA-256");
}

Zip *zip_new(Output *output)
{
    Zip *zip = g_new(Zip, 1);
    *zip = (Zip){.writer = archive_write_new(), .output = output, .hash = EVP_MD_CTX_new()};
    check(zip, archive_write_set_format_zip(zip->writer));
    check(zip, archive_write_zip_set_compression_store(zip->writer));
    check(zip, archive_write_set_bytes_per_block(zip->writer, 0));
    check(zip, archive_write_open(zip->writer, zip, NULL, write_block, NULL));
    return zip;
}

void zip_free(Zip *zip)
{
    /* A file that was given up must not get a proper end. archive_write_fail() would see to that
     * too, but leaks in libarchive 3.6. */
    zip->output = NULL;
    archive_write_free(zip->writer);
    EVP_MD_CTX_free(zip->hash);
    g_free(zip->failure);
    g_free(zip);
}

void zip_begin_entry(Zip *zip, const char *name)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_mtime(entry, time(NULL), 0);
    check(zip, archive_write_header(zip->writer, entry));
    archive_entry_free(entry);
    check_hashing(EVP_DigestInit_ex2(zip->hash, EVP_sha256(), NULL));
    zip->size = 0;
}

void zip_write(Zip *zip, Span bytes)
{
    check(zip, archive_write_data(zip->writer, bytes.data, bytes.length));
    check_hashing(EVP_DigestUpdate(zip->hash, bytes.data, bytes.length));
    zip->size += (int64_t)bytes.length;
}

ZipEntry zip_end_entry(Zip *zip)
{
    check(zip, archive_write_finish_entry(zip->writer));
    uint8_t bytes[SHA256_DIGEST_LENGTH] = {0};
    check_hashing(EVP_DigestFinal_ex(zip->hash, bytes, NULL));
    ZipEntry entry = {.size = zip->size, .hash = "sha256:"};
    for (size_t i = 0; i < sizeof bytes; i++)
        g_snprintf(entry.hash + strlen("sha256:") + 2 * i, sizeof "ff", "%02x", bytes[i]);
    return entry;
}

bool zip_finish(Zip *zip, GError **error)
{
    check(zip, archive_write_close(zip->writer));
    return !zip->failure || error_failed(error, "cannot write a ZIP file: %s", zip->failure);
}
