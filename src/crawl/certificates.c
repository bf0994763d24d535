#include "crawl/certificates.h"

#include "crawl/pipeline/extension.h"
#include "store/audit/certificate.h"

static void transfer_ended(void *state, const Job *job, const Response *response)
{
    Crawl *crawl = state;
    if (response->certificate.end == 0)
        return;
    certificate_write(crawl->db, &job->request.url, response->certificate, crawl->now);
    crawl_changed(crawl);
}

void certificates_attach(Crawl *crawl)
{
    static const Extension hooks = {.transfer_ended = transfer_ended};
    if (crawl->settings->check & CHECK_SEO)
        extension_attach(crawl, &hooks, crawl);
}
