#include "options/duration.h"

#include "os/clock.h"

/* Over a century, which is as good as for ever, and a clock's reading can still be added to it. */
#define LONGEST_NS UINT64_C(4000000000000000000)

enum {
    UNIT_SPELLINGS = 6,
};

static const struct {
    uint64_t length_ns;
    char spellings[UNIT_SPELLINGS][sizeof "milliseconds"];
} units[] = {
    {1, {"ns", "nsec", "nanosecond", "nanoseconds"}},
    {1000, {"us", "\u00B5s", "\u03BCs", "usec", "microsecond", "microseconds"}},
    {NS_PER_MS, {"ms", "msec", "millisecond", "milliseconds"}},
    {NS_PER_S, {"s", "sec", "secs", "second", "seconds"}},
    {NS_PER_S * 60, {"m", "min", "mins", "minute", "minutes"}},
    {NS_PER_S * 3600, {"h", "hr", "hour", "hours"}},
    {NS_PER_S * 3600 * 24, {"d", "day", "days"}},
};

/* Zero when the word names no unit. */
static uint64_t unit_length_ns(struct text word)
{
    for (size_t unit = 0; unit < sizeof units / sizeof *units; unit++)
        for (size_t index = 0; index < UNIT_SPELLINGS && units[unit].spellings[index][0]; index++)
            if (text_is_name(word, units[unit].spellings[index]))
                return units[unit].length_ns;
    return 0;
}

bool duration_is_unit(struct text word)
{
    return unit_length_ns(word) != 0;
}

bool duration_read(struct text text, uint64_t *duration_ns)
{
    return duration_read_in("s", text, duration_ns);
}

bool duration_read_in(const char *implied_unit, struct text text, uint64_t *duration_ns)
{
    text = text_trimmed(text);
    struct text whole = text_take_while(&text, character_is_digit);
    text_take_character(&text, '.');
    struct text fraction = text_take_while(&text, character_is_digit);
    uint64_t unit_ns = unit_length_ns(text_length(text) ? text_trimmed(text) : text_of(implied_unit));
    if (!unit_ns || text_length(whole) + text_length(fraction) == 0)
        return false;
    uint64_t total_ns = 0;
    for (const char *digit = whole.start; digit < whole.end; digit++)
        total_ns =
            total_ns < LONGEST_NS / 10 ? total_ns * 10 + (uint64_t)(*digit - '0') * unit_ns : LONGEST_NS;
    for (const char *digit = fraction.start; digit < fraction.end; digit++) {
        unit_ns /= 10;
        total_ns += (uint64_t)(*digit - '0') * unit_ns;
    }
    *duration_ns = total_ns < LONGEST_NS ? total_ns : LONGEST_NS;
    return true;
}
