#include "cli/live/quantity.h"

#include "cli/live/waiting.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

enum {
    KIB = 1024,
    MINUTE_SECONDS = 60,
    HOUR_SECONDS = 60 * MINUTE_SECONDS,
    DAY_SECONDS = 24 * HOUR_SECONDS,
};

struct brief_quantity quantity_of_bytes(uint64_t bytes)
{
    const char *unit = "KMGTPE";
    double amount = (double)bytes / KIB;
    for (; amount >= KIB - 0.5; unit++)
        amount /= KIB;
    struct brief_quantity quantity;
    (void)snprintf(quantity.text, sizeof quantity.text, "%.*f%c", *unit != 'K' && amount < 99.95, amount,
                   *unit);
    return quantity;
}

struct brief_quantity quantity_of_pause(uint64_t pause_ns)
{
    bool is_short = pause_ns < NS_PER_S;
    uint64_t thousandths = pause_ns / ((is_short ? NS_PER_MS : NS_PER_S) / 1000);
    struct brief_quantity quantity;
    (void)snprintf(quantity.text, sizeof quantity.text, "%" PRIu64 ".%03" PRIu64 "%s", thousandths / 1000,
                   thousandths % 1000, is_short ? "ms" : "s");
    return quantity;
}

struct brief_quantity quantity_of_uptime(uint64_t since_ns)
{
    uint64_t total_seconds = since_ns / NS_PER_S;
    unsigned days = (unsigned)(total_seconds / DAY_SECONDS);
    unsigned hours = total_seconds % DAY_SECONDS / HOUR_SECONDS;
    unsigned minutes = total_seconds % HOUR_SECONDS / MINUTE_SECONDS;
    unsigned seconds = total_seconds % MINUTE_SECONDS;
    unsigned tenths = (unsigned)(since_ns % NS_PER_S / (NS_PER_S / 10));
    struct brief_quantity quantity;
    if (days)
        (void)snprintf(quantity.text, sizeof quantity.text, "%ud%02uh%02um", days, hours, minutes);
    else if (hours)
        (void)snprintf(quantity.text, sizeof quantity.text, "%uh%02um%02us", hours, minutes, seconds);
    else if (minutes)
        (void)snprintf(quantity.text, sizeof quantity.text, "%um%02us", minutes, seconds);
    else
        (void)snprintf(quantity.text, sizeof quantity.text, "%u.%us", seconds, tenths);
    return quantity;
}
