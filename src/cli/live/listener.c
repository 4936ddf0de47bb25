#include "cli/live/listener.h"

#include "cli/command.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Noreturn void refuse(const char *text, const char *fault)
{
    fail(STATUS_USAGE, "--listen \"%s\" %s; try 127.0.0.1:9100 or [::1]:9100", text, fault);
}

/* The resolver takes "0" for every interface, and "10.1" for 10.0.0.1, which few who type them mean. */
static bool is_abbreviated(const char *host)
{
    struct in_addr number;
    return inet_aton(host, &number) && inet_pton(AF_INET, host, &number) != 1;
}

struct listen_address listener_read_address(const char *text)
{
    const char *colon = strrchr(text, ':');
    const char *port = colon ? colon + 1 : text;
    if (!*port || port[strspn(port, "0123456789")] != '\0')
        refuse(text, "does not end in a port");
    unsigned long port_number = strtoul(port, NULL, 10);
    if (port_number > UINT16_MAX)
        refuse(text, "has a port above 65535");

    const char *host = text;
    size_t length = colon ? (size_t)(colon - text) : 0;
    if (length > 2 && host[0] == '[' && host[length - 1] == ']') {
        host++;
        length -= 2;
    } else if (strcspn(host, ":[]") < length) {
        refuse(text, "needs brackets around an IPv6 address, and a port after them");
    }
    struct listen_address address = {.text = text, .host = "127.0.0.1"};
    if (length >= sizeof address.host)
        refuse(text, "is too long");
    if (length > 0)
        (void)snprintf(address.host, sizeof address.host, "%.*s", (int)length, host);
    if (is_abbreviated(address.host))
        refuse(text, "is not a whole IPv4 address");
    (void)snprintf(address.port, sizeof address.port, "%hu", (uint16_t)port_number);
    return address;
}

static bool turn_on(int listener, int level, int option)
{
    return setsockopt(listener, level, option, &(int){1}, sizeof(int)) == 0;
}

/* -1, with errno set, on failure. */
static int listen_at(const struct addrinfo *place)
{
    int listener = socket(place->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return -1;
    /* Without IPV6_V6ONLY, [::] would take in every IPv4 address too. */
    if (turn_on(listener, SOL_SOCKET, SO_REUSEADDR) &&
        (place->ai_family != AF_INET6 || turn_on(listener, IPPROTO_IPV6, IPV6_V6ONLY)) &&
        bind(listener, place->ai_addr, place->ai_addrlen) == 0 && listen(listener, SOMAXCONN) == 0)
        return listener;
    int error = errno;
    close(listener);
    errno = error;
    return -1;
}

/* Another address is worth trying only if this one does not exist here. A port that is taken must not send
 * the server to a place where nobody expects it. */
static bool is_unusable(int error)
{
    return error == EADDRNOTAVAIL || error == EAFNOSUPPORT;
}

int listener_open(const struct listen_address *address)
{
    struct addrinfo *places = NULL;
    struct addrinfo wishes = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int failure = getaddrinfo(address->host, address->port, &wishes, &places);
    if (failure)
        fail(STATUS_FAILED, "cannot find the address of %s: %s", address->host, gai_strerror(failure));
    int listener = -1;
    int error = EAFNOSUPPORT;
    for (const int *family = (const int[]){AF_INET, AF_INET6, 0}; *family; family++)
        for (const struct addrinfo *place = places; place && is_unusable(error); place = place->ai_next)
            if (place->ai_family == *family) {
                listener = listen_at(place);
                error = listener < 0 ? errno : 0;
            }
    freeaddrinfo(places);
    if (error)
        fail(STATUS_FAILED, "cannot listen on %s: %s; choose another %s", address->text, strerror(error),
             is_unusable(error) ? "address" : "port, or 0 for any that is free");
    return listener;
}

char *listener_name(int listener)
{
    struct sockaddr_storage place = {0};
    socklen_t place_bytes = sizeof place;
    char host[NI_MAXHOST];
    char port[NI_MAXSERV];
    if (getsockname(listener, (struct sockaddr *)&place, &place_bytes) != 0 ||
        getnameinfo((struct sockaddr *)&place, place_bytes, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        fail(STATUS_FAILED, "cannot tell which address the server has");
    return formatted(place.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
}
