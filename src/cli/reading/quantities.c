#include "cli/reading/quantities.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

struct unit {
    const char *name;
    double size; /* 0 ends a list */
};

static struct quantity in_largest_unit(double amount, const struct unit *units)
{
    const struct unit *unit = units;
    while (unit[1].size > 0 && amount >= unit[1].size)
        unit++;
    amount /= unit->size;
    int decimals = unit == units || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
    struct quantity quantity;
    snprintf(quantity.text, sizeof quantity.text, "%.*f %s", decimals, amount, unit->name);
    return quantity;
}

struct quantity readable_size(double bytes)
{
    static const struct unit units[] = {{"B", 1},       {"KB", 0x1p10}, {"MB", 0x1p20}, {"GB", 0x1p30},
                                        {"TB", 0x1p40}, {"PB", 0x1p50}, {"EB", 0x1p60}, {0}};
    return in_largest_unit(bytes, units);
}

struct quantity readable_time(double ns)
{
    static const struct unit units[] = {{"ns", 1},     {"us", 1e3},   {"ms", 1e6},       {"s", 1e9},
                                        {"min", 60e9}, {"h", 3600e9}, {"days", 86400e9}, {0}};
    return in_largest_unit(ns, units);
}

/* A conversion prints tens of millions of these, and printf would take most of its time. */
struct quantity fixed_point(int64_t number, int decimals)
{
    struct quantity quantity;
    char *end = quantity.text + sizeof quantity.text, *digit = end;
    *--digit = '\0';
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    for (int place = 0; rest > 0 || place <= decimals; place++, rest /= 10) {
        if (place == decimals && decimals > 0)
            *--digit = '.';
        *--digit = (char)('0' + rest % 10);
    }
    if (number < 0)
        *--digit = '-';
    memmove(quantity.text, digit, (size_t)(end - digit));
    return quantity;
}

struct quantity iso_date(int64_t epoch_ns)
{
    const int64_t second_ns = 1000 * 1000 * 1000;
    time_t seconds = epoch_ns / second_ns - (epoch_ns % second_ns < 0);
    struct tm parts;
    gmtime_r(&seconds, &parts);
    struct quantity quantity;
    size_t length = strftime(quantity.text, sizeof quantity.text, "%Y-%m-%dT%H:%M:%S", &parts);
    snprintf(quantity.text + length, sizeof quantity.text - length, ".%06dZ",
             (int)((epoch_ns - seconds * second_ns) / 1000));
    return quantity;
}
