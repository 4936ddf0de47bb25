#include "cli/live/quantity.h"

#include "cli/live/waiting.h"
#include "options/text.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    UNIT_SPELLINGS = 6,
    KIB = 1024,
    MINUTE_SECONDS = 60,
    HOUR_SECONDS = 60 * MINUTE_SECONDS,
    DAY_SECONDS = 24 * HOUR_SECONDS,
};

/* Over a century, which is as good as for ever, and a clock's reading can still be added to it. */
#define LONGEST_DURATION_NS 4e18

static const struct {
    uint64_t length_ns;
    const char *spellings[UNIT_SPELLINGS];
} time_units[] = {
    {NS_PER_MILLISECOND, {"ms", "msec", "millisecond", "milliseconds"}},
    {NS_PER_SECOND, {"", "s", "sec", "secs", "second", "seconds"}},
    {MINUTE_SECONDS * NS_PER_SECOND, {"m", "min", "mins", "minute", "minutes"}},
    {HOUR_SECONDS * NS_PER_SECOND, {"h", "hr", "hour", "hours"}},
    {DAY_SECONDS * NS_PER_SECOND, {"d", "day", "days"}},
};

/* Zero when the word names no unit. */
static uint64_t unit_length_ns(struct text word)
{
    for (size_t unit = 0; unit < sizeof time_units / sizeof *time_units; unit++)
        for (size_t index = 0; index < UNIT_SPELLINGS && time_units[unit].spellings[index]; index++)
            if (text_is_name(word, time_units[unit].spellings[index]))
                return time_units[unit].length_ns;
    return 0;
}

bool duration_read(const char *text, uint64_t *duration_ns)
{
    struct text rest = text_trimmed(text_of(text));
    struct text whole = text_take_while(&rest, character_is_digit);
    text_take_character(&rest, '.');
    struct text fraction = text_take_while(&rest, character_is_digit);
    double unit_ns = (double)unit_length_ns(text_trimmed(rest));
    if (unit_ns == 0 || text_length(whole) + text_length(fraction) == 0)
        return false;
    double total_ns = 0;
    for (const char *digit = whole.start; digit < whole.end; digit++)
        total_ns = total_ns * 10 + (*digit - '0') * unit_ns;
    for (const char *digit = fraction.start; digit < fraction.end; digit++) {
        unit_ns /= 10;
        total_ns += (*digit - '0') * unit_ns;
    }
    *duration_ns = (uint64_t)(total_ns < LONGEST_DURATION_NS ? total_ns : LONGEST_DURATION_NS);
    return true;
}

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
    bool is_short = pause_ns < NS_PER_SECOND;
    uint64_t thousandths = pause_ns / ((is_short ? NS_PER_MILLISECOND : NS_PER_SECOND) / 1000);
    struct brief_quantity quantity;
    (void)snprintf(quantity.text, sizeof quantity.text, "%" PRIu64 ".%03" PRIu64 "%s", thousandths / 1000,
                   thousandths % 1000, is_short ? "ms" : "s");
    return quantity;
}

struct brief_quantity quantity_of_uptime(uint64_t since_ns)
{
    uint64_t total_seconds = since_ns / NS_PER_SECOND;
    unsigned days = (unsigned)(total_seconds / DAY_SECONDS);
    unsigned hours = total_seconds % DAY_SECONDS / HOUR_SECONDS;
    unsigned minutes = total_seconds % HOUR_SECONDS / MINUTE_SECONDS;
    unsigned seconds = total_seconds % MINUTE_SECONDS;
    unsigned tenths = (unsigned)(since_ns % NS_PER_SECOND / (NS_PER_SECOND / 10));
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
