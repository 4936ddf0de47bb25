#include "jvm/excerpt.h"

#include "jvm/census/census.h"
#include "jvm/recording.h"
#include "jvm/sites/sites.h"

struct jfr_writer *excerpt_begin(void)
{
    struct jfr_writer *writer = recording_begin_excerpt(census_earliest_ns());
    if (writer) {
        census_add_last_two(writer);
        sites_add_live(writer);
    }
    return writer;
}
