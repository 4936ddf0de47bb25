/* A listening socket at an address as people type it. */
#pragma once

#include <netdb.h>

struct listen_address {
    const char *text; /* as it was typed */
    char host[NI_MAXHOST];
    char port[sizeof "65535"];
};

/* Reads HOST:PORT or [IPV6]:PORT. PORT and :PORT mean 127.0.0.1. Ends the command on a mistake. */
struct listen_address listener_read_address(const char *text);

/* A socket that does not block, on the host's first usable address and no other; IPv4 comes first.
 * Ends the command if there is none. */
int listener_open(const struct listen_address *address);

/* The address and port that the socket has, as in a URL, for the caller to free. */
char *listener_name(int listener);
