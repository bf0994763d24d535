/* The floor for a crawl: libcurl's handshakes and transfers, and nothing else. It
 * fetches the URLs in a file one by one from 127.0.0.1, keeps the connection while the host stays
 * the same, and drops the bodies without inflating them.
 *
 *     bare-fetch CA-FILE URL-FILE */
#include <curl/curl.h>
#include <stdio.h>
#include <string.h>

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libcurl's. */
static size_t drop(char *bytes, size_t one, size_t length, void *user)
{
    (void)bytes;
    (void)user;
    return one * length;
}

static CURLcode fetch_all(CURL *handle, FILE *urls)
{
    struct curl_slist every_name = {"*:443:127.0.0.1", NULL};
    curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "gzip");
    curl_easy_setopt(handle, CURLOPT_HTTP_CONTENT_DECODING, 0L);
    curl_easy_setopt(handle, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    char url[1024];
    CURLcode result = CURLE_OK;
    while (result == CURLE_OK && fgets(url, sizeof url, urls)) {
        url[strcspn(url, "\n")] = '\0';
        curl_easy_setopt(handle, CURLOPT_URL, url);
        curl_easy_setopt(handle, CURLOPT_RESOLVE, &every_name);
        result = curl_easy_perform(handle);
    }
    return result;
}

int main(int argc, char **argv)
{
    FILE *urls = argc == 3 ? fopen(argv[2], "r") : NULL;
    if (!urls) {
        fputs("usage: bare-fetch CA-FILE URL-FILE\n", stderr);
        return 2;
    }
    CURL *handle = curl_easy_init();
    curl_easy_setopt(handle, CURLOPT_CAINFO, argv[1]);
    curl_easy_setopt(handle, CURLOPT_CAPATH, NULL); /* or the file is loaded for each handshake */
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_MAXCONNECTS, 1L);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, drop);
    const CURLcode result = fetch_all(handle, urls);
    if (result != CURLE_OK)
        fprintf(stderr, "bare-fetch: %s\n", curl_easy_strerror(result));
    curl_easy_cleanup(handle);
    fclose(urls);
    return result != CURLE_OK;
}
