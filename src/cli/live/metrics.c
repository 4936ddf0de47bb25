#include "cli/live/commands.h"
#include "cli/live/listener.h"
#include "cli/live/prometheus.h"
#include "cli/live/server.h"
#include "cli/words.h"

#include <stdlib.h>

static int print_metrics(pid_t id)
{
    struct watch watch;
    watch_begin(&watch, id);
    watch_require_sample(&watch);
    prometheus_write(stdout, &watch.figures);
    return command_finish_output();
}

static int serve_metrics(pid_t id, const char *address_text)
{
    struct listen_address address = listener_read_address(address_text);
    struct watch watch;
    watch_begin(&watch, id);
    int listener = listener_open(&address);
    char *name = listener_name(listener);
    printf("serving the metrics of process %d at http://%s/metrics\n", id, name);
    free(name);
    command_finish_output();
    server_run(&watch, listener);
    return EXIT_SUCCESS;
}

static int export_metrics(char **arguments)
{
    const char *address = NULL;
    words_take_flags(&metrics_command, arguments,
                     (struct word_flag[]){{"--listen", "127.0.0.1:9100", &address, NULL}, {0}});
    pid_t id = watch_read_process_id(arguments[0]);
    words_refuse_extra(&metrics_command, arguments[1]);
    return address ? serve_metrics(id, address) : print_metrics(id);
}

static void print_details(void)
{
    puts("  --listen ADDRESS:PORT  Serve them at /metrics until the process ends: 127.0.0.1:9100,\n"
         "                         localhost:9100, [::1]:9100. A port alone means 127.0.0.1, and port 0\n"
         "                         any that is free. Whoever can connect can read them");
}

const struct command metrics_command = {
    .name = "metrics",
    .synopsis = "PID [--listen ADDRESS:PORT]",
    .summary = "Print or serve a process's figures for Prometheus",
    .print_details = print_details,
    .execute = export_metrics,
};
