/* The floor for gzipped pages: libdeflate's work on the files that are listed, and nothing else.
 *
 *     bare-inflate LIST-FILE */
#include <libdeflate.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static char packed[1 << 23];
static char page[1 << 25];

static bool inflate_file(struct libdeflate_decompressor *decompressor, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    const size_t length = fread(packed, 1, sizeof packed, file);
    fclose(file);
    size_t page_length = 0;
    return libdeflate_gzip_decompress(decompressor, packed, length, page, sizeof page,
                                      &page_length) == LIBDEFLATE_SUCCESS;
}

int main(int argc, char **argv)
{
    FILE *list = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!list) {
        fputs("usage: bare-inflate LIST-FILE\n", stderr);
        return 2;
    }
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    char path[4096];
    bool inflated = true;
    while (inflated && fgets(path, sizeof path, list)) {
        path[strcspn(path, "\n")] = '\0';
        inflated = inflate_file(decompressor, path);
    }
    if (!inflated)
        fprintf(stderr, "bare-inflate: cannot inflate %s\n", path);
    libdeflate_free_decompressor(decompressor);
    fclose(list);
    return !inflated;
}
