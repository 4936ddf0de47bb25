/* The statistics of sampling, in integers: the program may have asked for floating-point traps. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Any state will do. */
uint64_t chance_next(uint64_t *state);

/* Exponentially distributed, so every byte is as likely to be sampled, whatever came before it. */
size_t chance_distance_bytes(uint64_t *state, size_t mean_bytes);

/* What a sampled object stands for: its size, divided by the chance that such an object is sampled. */
size_t chance_weight_bytes(size_t object_bytes, size_t mean_bytes);
