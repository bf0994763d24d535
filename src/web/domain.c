#include "web/domain.h"

#include "web/address.h"

#include <libpsl.h>

/* The longest name that DNS can hold, with a final dot. */
#define NAME_MAX_LENGTH 254

/* The newer of the system's compiled list and libpsl's own. Neither needs parsing. */
static const psl_ctx_t *suffix_list(void)
{
    static const psl_ctx_t *list;
    if (!list)
        list = psl_latest(NULL);
    return list;
}

const char *domain_of(const char *host)
{
    Span name = span_of(host);
    Address address;
    if (name.length == 0 || name.length > NAME_MAX_LENGTH || address_parse(name, &address))
        return host;

    /* libpsl would take the empty label after a final dot for the top-level domain. */
    if (name.data[name.length - 1] == '.')
        name.length--;
    char undotted[NAME_MAX_LENGTH + 1] = {0};
    memcpy(undotted, name.data, name.length);
    const char *domain = psl_registrable_domain(suffix_list(), undotted);
    return domain ? host + (domain - undotted) : host;
}
