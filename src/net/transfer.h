/* One request in flight: handles libcurl's callbacks, and builds the Response. fetch.c decides when
 * it starts and what it waits for. */
#pragma once

#include "base/heap.h"
#include "net/body.h"
#include "net/easy.h"
#include "net/header_block.h"
#include "net/pools.h"
#include "net/recorder.h"
#include "net/server_clocks.h"
#include "net/sockets.h"
#include "net/trust.h"

/* What the transfers of one fetcher have in common. */
typedef struct {
    FetchOptions options;
    FetchCallbacks callbacks;
    Proxies *proxies;
    Trust *trust;
    struct Http2Hosts *http2_hosts;
    Sockets *sockets;
    BodyBudget *budget;
    Heap deadlines;        /* of the running transfers that do not wait for the budget */
    size_t paused;         /* those that do */
    size_t received;       /* bytes of bodies so far */
    Usec arrival;          /* when the socket being served became ready */
    bool short_of_sockets; /* a transfer waits for one, so no connection is kept */
    bool ipv6_works;
    ServerClocks server_clocks;
} TransferShared;

/* Why we made libcurl give up. */
typedef enum {
    STOP_NONE,
    STOP_NO_SOCKET,       /* all the descriptors allowed are in use */
    STOP_STALE_ADDRESS,   /* the kept connection leads to an address that is no longer given */
    STOP_DEAD_CONNECTION, /* the kept connection closed, and libcurl was about to ask again */
    STOP_WITHDRAWN,       /* by may_send */
    STOP_HEADERS_TOO_LONG,
    STOP_BODY_TOO_LONG,
    STOP_TIMEOUT,
} Stop;

/* What belongs to one try of a request. */
typedef struct {
    Stop stop;
    Usec started_at;
    Usec sent_at; /* 0 until the request has left */
    Usec wait;
    CertificateTerm certificate;
    Usec time_left;    /* while paused */
    int socket_family; /* of the last socket it opened; 0 if none */
    int socket_errno;
    size_t body_limit;
    size_t body_expected;
    size_t drained; /* bytes of a declined body */
    bool paused;
    Address peer; /* once it is connected: the server or the proxy */

    /* Once it has ended. */
    CURLcode result;
    Usec ended_at;
    const char *excuse; /* why its failure was ours; or NULL. See blame.h */
    const char *doubt;  /* as in Response */
} Attempt;

typedef struct {
    TransferShared *shared;
    const Request *request;
    Easy easy; /* its handle is NULL before the first start */
    Attempt attempt;
    HeaderBlock headers;
    Body body;
    Recorder recorder;
    Verifier verifier;
    HeapNode deadline;
    char error_text[CURL_ERROR_SIZE];

    /* For fetch.c. */
    Pool *pool;
    GList link;           /* among the queued, the running, the held or the reusable */
    GList handshake_link; /* its data is NULL when outside */
    bool needs_new_connection;
} Transfer;

Transfer *transfer_new(TransferShared *shared);

/* It must be reset, and outside the multi handle. */
void transfer_free(Transfer *transfer);

Transfer *transfer_of(CURL *handle);

/* Those that it may connect to: its proxy's, if it has one. */
const AddressList *transfer_addresses(const Transfer *transfer);

/* Whether it is connecting, and has more than one address to connect to. */
bool transfer_may_try_another_address(const Transfer *transfer);

/* Readies the handle for `transfer->request`, and starts the clock. */
void transfer_begin(Transfer *transfer, const Proxy *proxy, size_t buffer_bytes, Usec now);

/* Goes on with a transfer whose body has been given room. False if it then failed. */
bool transfer_resume(Transfer *transfer, Usec now);

/* Stops the clock. `result` is libcurl's. */
void transfer_end(Transfer *transfer, CURLcode result, Usec now);

/* For one that has ended. Valid until it is reset. */
Response transfer_response(Transfer *transfer);

/* Lets go of all that belongs to the current try. */
void transfer_reset(Transfer *transfer);
