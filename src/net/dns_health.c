#include "net/dns_health.h"

#include <sys/socket.h>

void dns_health_clear(DnsHealth *health)
{
    g_clear_pointer(&health->known_name, g_free);
}

void dns_health_note(DnsHealth *health, const char *name, const DnsAnswer *answer)
{
    if (!answer->is_from_server)
        return;
    health->answered_at = clock_now();
    health->down_since = 0;
    /* Until some name resolves, one that the server says does not exist serves as the control
     * question. */
    if (name && (answer->outcome == DNS_FOUND || !health->known_name)) {
        g_free(health->known_name);
        health->known_name = g_strdup(name);
    }
}

void dns_health_note_new_servers(DnsHealth *health)
{
    health->check_failed_at = clock_now();
    health->down_since = 0;
}

static void on_checked(DnsQuestion *question, const DnsAnswer *answer)
{
    DnsHealth *health = question->user;
    dns_health_note(health, NULL, answer);
    if (--health->unanswered > 0 || health->answered_at >= health->check_began_at)
        return;
    health->check_failed_at = clock_now();
    if (health->down_since == 0)
        health->down_since = health->check_failed_at;
}

static void begin_check(DnsHealth *health, DnsChannel *channel)
{
    health->about_root = (DnsQuestion){AF_UNSPEC, on_checked, health, false};
    health->about_known_name = (DnsQuestion){AF_INET, on_checked, health, false};
    health->unanswered = health->known_name ? 2 : 1;
    health->check_began_at = clock_now();
    if (health->known_name)
        dns_channel_ask(channel, health->known_name, &health->about_known_name);
    dns_channel_ask(channel, ".", &health->about_root);
}

DnsVerdict dns_health_judge(DnsHealth *health, DnsChannel *channel, Usec asked_at)
{
    if (health->check_failed_at >= asked_at)
        return DNS_SERVER_DOWN;
    if (health->answered_at >= asked_at)
        return DNS_SERVER_UP;
    if (health->unanswered == 0)
        begin_check(health, channel);
    return DNS_SERVER_IN_DOUBT;
}
