#include "cli/live/server.h"

#include "cli/command.h"
#include "cli/live/prometheus.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum {
    /* Prometheus's own default for a whole scrape. */
    SILENCE_LIMIT_SECONDS = 10,
    /* Room for a browser's cookies, or a proxy's token. */
    MOST_REQUEST_BYTES = 32 * 1024,
    HTTP_METHOD_NOT_ALLOWED = 405,
};

struct server {
    struct watch *watch;
    struct event_base *events;
    struct evconnlistener *listener;
};

static void *required(void *made)
{
    if (!made)
        fail(STATUS_FAILED, "cannot set up the server: out of memory or descriptors");
    return made;
}

static void reply(struct evhttp_request *request, int status, const char *type, const char *text)
{
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    char *length = formatted("%zu", strlen(text));
    evhttp_add_header(headers, "Content-Type", type);
    evhttp_add_header(headers, "Content-Length", length);
    /* Scrapes are many seconds apart, so a connection that stayed open would only run into the limit. */
    evhttp_add_header(headers, "Connection", "close");
    free(length);
    if (evhttp_request_get_command(request) != EVHTTP_REQ_HEAD)
        evbuffer_add(evhttp_request_get_output_buffer(request), text, strlen(text));
    evhttp_send_reply(request, status, NULL, NULL);
}

static void refuse(struct evhttp_request *request, int status, const char *reason)
{
    char *line = formatted("%s\n", reason);
    reply(request, status, "text/plain; charset=utf-8", line);
    free(line);
}

static void reply_with_metrics(struct evhttp_request *request, struct watch *watch)
{
    char *text = NULL;
    if (watch_sample(watch)) {
        size_t bytes = 0;
        FILE *stream = required(open_memstream(&text, &bytes));
        prometheus_write(stream, &watch->figures);
        fclose(stream);
        reply(request, HTTP_OK, PROMETHEUS_CONTENT_TYPE, required(text));
    } else {
        text = watch_trouble(watch);
        refuse(request, HTTP_SERVUNAVAIL, text);
    }
    free(text);
}

static void on_request(struct evhttp_request *request, void *data)
{
    const struct server *server = data;
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    if (!(evhttp_request_get_command(request) & (EVHTTP_REQ_GET | EVHTTP_REQ_HEAD))) {
        evhttp_add_header(evhttp_request_get_output_headers(request), "Allow", "GET, HEAD");
        refuse(request, HTTP_METHOD_NOT_ALLOWED, "only GET and HEAD are served");
    } else if (path && (strcmp(path, "/metrics") == 0 || strcmp(path, "/") == 0)) {
        reply_with_metrics(request, server->watch);
    } else {
        refuse(request, HTTP_NOTFOUND, "the metrics are at /metrics");
    }
}

/* libevent goes on reading while it writes a reply, and would keep all that a client sends meanwhile. */
static struct bufferevent *bounded_connection(struct event_base *events, void *data)
{
    (void)data;
    struct bufferevent *connection = required(bufferevent_socket_new(events, -1, 0));
    bufferevent_setwatermark(connection, EV_READ, 0, 2 * MOST_REQUEST_BYTES);
    return connection;
}

/* Out of descriptors, accepting again at once would spin. The next check resumes it. */
static void on_accept_failure(struct evconnlistener *listener, void *data)
{
    (void)data;
    evconnlistener_disable(listener);
}

static void on_check(evutil_socket_t unused, short happened, void *data)
{
    (void)unused;
    (void)happened;
    const struct server *server = data;
    evconnlistener_enable(server->listener);
    if (watch_has_ended(server->watch))
        event_base_loopbreak(server->events);
}

/* Each silent client holds a descriptor until its time is up. */
static void allow_many_clients(void)
{
    struct rlimit descriptors;
    if (getrlimit(RLIMIT_NOFILE, &descriptors) != 0)
        return;
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);
}

void server_run(struct watch *watch, int listener)
{
    signal(SIGPIPE, SIG_IGN);
    allow_many_clients();
    struct server server = {.watch = watch, .events = required(event_base_new())};
    struct evhttp *http = required(evhttp_new(server.events));
    evhttp_set_timeout(http, SILENCE_LIMIT_SECONDS);
    evhttp_set_max_headers_size(http, MOST_REQUEST_BYTES);
    evhttp_set_max_body_size(http, MOST_REQUEST_BYTES);
    evhttp_set_bevcb(http, bounded_connection, NULL);
    evhttp_set_gencb(http, on_request, &server);
    server.listener =
        evhttp_bound_socket_get_listener(required(evhttp_accept_socket_with_handle(http, listener)));
    evconnlistener_set_error_cb(server.listener, on_accept_failure);

    struct event *check = required(event_new(server.events, -1, EV_PERSIST, on_check, &server));
    if (event_add(check, &(struct timeval){.tv_usec = WATCH_CHECK_EVERY_NS / 1000}) != 0 ||
        event_base_dispatch(server.events) != 0)
        fail(STATUS_FAILED, "the server cannot wait for requests");
    event_free(check);
    evhttp_free(http);
    event_base_free(server.events);
}
