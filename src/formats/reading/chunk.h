/* Finds the extent, types and constants of one chunk, however much of it there is. */
#pragma once

#include "formats/reading/constants.h"

enum {
    CHUNK_HEADER_BYTES = 68,
    RECORD_METADATA = 0,
    RECORD_CHECKPOINT = 1,
};

struct chunk_header {
    uint64_t offset; /* in the file; the next three count from here */
    uint64_t size;
    uint64_t checkpoint;
    uint64_t metadata;
    int64_t start_epoch_ns;
    int64_t duration_ns;
    int64_t start_ticks;
    int64_t ticks_per_second; /* positive */
    uint8_t state;
};

enum chunk_condition {
    CHUNK_WHOLE,
    CHUNK_UNFINISHED, /* its writer is at work or was killed */
    CHUNK_CUT_OFF,
};

/* Whole records lie between the header and `records_end`, which is at most `end`. */
struct chunk {
    struct chunk_header header;
    enum chunk_condition condition;
    bool is_readable; /* false if its metadata is missing */
    uint64_t records_end;
    uint64_t end;
    unsigned unlinked_count; /* of checkpoints */
    struct metadata metadata;
    struct constants constants;
};

/* The file has CHUNK_HEADER_BYTES at `offset`, and they begin with the signature. */
struct chunk_header chunk_read_header(struct source *source, uint64_t offset);

/* Replaces the chunk. One that has lost its metadata `may_borrow` that of its predecessor. */
void chunk_load(struct chunk *chunk, struct source *source, struct chunk_header header, bool may_borrow);
/* For each checkpoint among the events. A writer may not have got as far as linking its last ones. */
void chunk_meet_checkpoint(struct chunk *chunk, uint64_t offset, struct cursor payload);
void chunk_free(struct chunk *chunk);

struct record {
    uint64_t type;
    struct cursor payload; /* its limit is where the next record starts */
};

/* Fails the source unless there is a record at `offset` that ends by `limit`. */
bool chunk_record(struct source *source, uint64_t offset, uint64_t limit, struct record *record);
