#include "observe/sites_calibration.h"

#include "observe/census.h"

#include <string.h>

enum {
    /* A census that lies more standard deviations from the estimate has not counted the objects that were
     * sampled: some have changed their type since. */
    MOST_DEVIATIONS = 5,
};

struct class_estimate {
    uint64_t bytes;
    uint64_t variance_square_kb;
};

static struct buffer estimates;

static bool is_plausible(const struct class_estimate *estimate, uint64_t exact_bytes)
{
    unsigned __int128 error_kb =
        (excess(estimate->bytes, exact_bytes) + excess(exact_bytes, estimate->bytes)) / KIB;
    return error_kb * error_kb <=
           (unsigned __int128)estimate->variance_square_kb * MOST_DEVIATIONS * MOST_DEVIATIONS;
}

void samples_calibrate(object_class (*class_of_site)(uint32_t site))
{
    size_t class_count = census_class_count();
    if (!class_count || !buffer_reserve(&estimates, class_count * sizeof(struct class_estimate)))
        return;
    struct class_estimate *of_class = memset(estimates.data, 0, class_count * sizeof *of_class);
    for (const struct sample *each = sample_at(0); each < sample_at(samples.count); each++) {
        object_class class = each->object ? class_of_site(each->site) : CLASS_LIMIT;
        if (class >= class_count)
            continue;
        of_class[class].bytes += each->weight_bytes;
        of_class[class].variance_square_kb +=
            (each->weight_bytes / KIB + 1) * (excess(each->weight_bytes, each->bytes) / KIB + 1);
    }
    for (struct sample *each = sample_at(0); each < sample_at(samples.count); each++) {
        object_class class = each->object ? class_of_site(each->site) : CLASS_LIMIT;
        uint64_t exact_bytes = class < class_count ? census_counted_bytes(class) : 0;
        each->live_weight_bytes =
            exact_bytes && is_plausible(&of_class[class], exact_bytes)
                ? (size_t)((unsigned __int128)each->weight_bytes * exact_bytes / of_class[class].bytes)
                : each->weight_bytes;
    }
}
