/* What the collector needs from x86-64 itself. */
#pragma once

#include "os/compiler.h"

#include <emmintrin.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    CPU_VECTOR_BYTES = 16,
    CPU_LINE_BYTES = 64,
    /* Of the addresses that a program can have. */
    CPU_ADDRESS_BITS = 47,
};

static inline void cpu_relax(void)
{
    _mm_pause();
}

/* Calls `body` with every callee-saved register stored on the stack, at or above `stack_pointer`.
 * They stay there until `body` returns. */
void *cpu_with_registers_on_stack(void *(*body)(void *argument, char *stack_pointer), void *argument);

/* Clears the 16 aligned bytes at `address`, except that their first word becomes `first`. */
static inline void cpu_store_word_and_zero(void *address, uintptr_t first)
{
    _mm_store_si128((__m128i *)address, _mm_cvtsi64_si128((long long)first));
}

/* Clears a few aligned vectors without the call that the compiler would make of a plain loop. */
static inline void cpu_clear_vectors(char *start, const char *end)
{
    for (; start < end; start += CPU_VECTOR_BYTES) {
        _mm_store_si128((__m128i *)start, _mm_setzero_si128());
        __asm__("" : "+r"(start));
    }
}

/* The first byte in [from, end) that is not zero, or `end`. Reads up to a vector past `end`. */
static inline const uint8_t *cpu_find_nonzero(const uint8_t *from, const uint8_t *end)
{
    for (; from < end; from += CPU_VECTOR_BYTES) {
        __m128i zeros = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)from), _mm_setzero_si128());
        unsigned nonzero = (unsigned)_mm_movemask_epi8(zeros) ^ 0xFFFFU;
        if (nonzero) {
            from += __builtin_ctz(nonzero);
            break;
        }
    }
    return from < end ? from : end;
}

/* One bit for each of 64 bytes, set if (byte & mask) == value. */
static inline uint64_t cpu_matching_bytes(const uint8_t *bytes, uint8_t mask, uint8_t value)
{
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        __m128i masked =
            _mm_and_si128(_mm_loadu_si128((const __m128i *)bytes + i), _mm_set1_epi8((char)mask));
        __m128i matches = _mm_cmpeq_epi8(masked, _mm_set1_epi8((char)value));
        bits |= (uint64_t)(unsigned)_mm_movemask_epi8(matches) << (i * CPU_VECTOR_BYTES);
    }
    return bits;
}

static inline uint64_t cpu_zero_bytes(const uint8_t *bytes)
{
    return cpu_matching_bytes(bytes, UINT8_MAX, 0);
}

static inline size_t cpu_add_halves(__m128i sums)
{
    return (size_t)_mm_cvtsi128_si64(_mm_add_epi64(sums, _mm_unpackhi_epi64(sums, sums)));
}

/* The sum of (byte & mask) over whole, aligned vectors. */
static inline size_t cpu_sum_bytes(const uint8_t *bytes, size_t count, uint8_t mask)
{
    __m128i total = _mm_setzero_si128();
#pragma GCC unroll 4
    for (const __m128i *vector = (const __m128i *)bytes; vector < (const __m128i *)(bytes + count); vector++)
        total = _mm_add_epi64(
            total, _mm_sad_epu8(_mm_and_si128(*vector, _mm_set1_epi8((char)mask)), _mm_setzero_si128()));
    return cpu_add_halves(total);
}

/* How many bytes of whole, aligned vectors have (byte & mask) == value. There are at most 255 vectors. */
static inline size_t cpu_count_matching(const uint8_t *bytes, size_t count, uint8_t mask, uint8_t value)
{
    __m128i found = _mm_setzero_si128();
#pragma GCC unroll 8
    for (const __m128i *vector = (const __m128i *)bytes; vector < (const __m128i *)(bytes + count); vector++)
        found = _mm_sub_epi8(found, _mm_cmpeq_epi8(_mm_and_si128(*vector, _mm_set1_epi8((char)mask)),
                                                   _mm_set1_epi8((char)value)));
    return cpu_add_halves(_mm_sad_epu8(found, _mm_setzero_si128()));
}

/* The first processors of this kind have no instruction for it, and the compiler makes a call. */
static inline size_t cpu_count_bits(uint64_t bits)
{
    bits -= bits >> 1 & UINT64_MAX / 3;
    bits = (bits & UINT64_MAX / 5) + (bits >> 2 & UINT64_MAX / 5);
    return ((bits + (bits >> 4)) & UINT64_MAX / 17) * (UINT64_MAX / 255) >> 56;
}

/* Copies a vector or more without a call, and touches nothing beyond the end. */
static inline void cpu_copy_short(char *to, const char *from, size_t bytes)
{
    size_t last = bytes - CPU_VECTOR_BYTES;
    for (size_t offset = 0; offset < last; offset += CPU_VECTOR_BYTES) {
        _mm_storeu_si128((__m128i *)(to + offset), _mm_loadu_si128((const __m128i *)(from + offset)));
        __asm__("" : "+r"(offset));
    }
    _mm_storeu_si128((__m128i *)(to + last), _mm_loadu_si128((const __m128i *)(from + last)));
}

/* Moves `flag` one bit down in each byte that has it. The bytes are whole, aligned vectors. */
static inline void cpu_halve_flag(uint8_t *bytes, size_t count, uint8_t flag)
{
#pragma GCC unroll 4
    for (__m128i *vector = (__m128i *)bytes; vector < (__m128i *)(bytes + count); vector++)
        *vector = _mm_sub_epi8(*vector, _mm_srli_epi16(_mm_and_si128(*vector, _mm_set1_epi8((char)flag)), 1));
}

/* Turns each byte that has `flag` into (byte & keep) | set, and every other into zero.
 * Returns how many had it. `bytes` is aligned to a vector and `count` is a multiple of 64. */
static inline size_t cpu_filter_bytes(uint8_t *bytes, size_t count, uint8_t flag, uint8_t keep, uint8_t set)
{
    const __m128i flags = _mm_set1_epi8((char)flag);
    const __m128i keeps = _mm_set1_epi8((char)keep);
    const __m128i sets = _mm_set1_epi8((char)set);
    const __m128i zero = _mm_setzero_si128();
    __m128i total = zero;
    for (__m128i *line = (__m128i *)bytes; line < (__m128i *)(bytes + count); line += 4) {
        __m128i found = zero;
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            __m128i has = _mm_cmpeq_epi8(_mm_and_si128(line[i], flags), flags);
            line[i] = _mm_and_si128(_mm_or_si128(_mm_and_si128(line[i], keeps), sets), has);
            found = _mm_sub_epi8(found, has);
        }
        total = _mm_add_epi64(total, _mm_sad_epu8(found, zero));
    }
    return cpu_add_halves(total);
}

/* As memmove, but another thread never sees part of a word. */
static inline void cpu_move_words(uintptr_t *to, const uintptr_t *from, size_t count)
{
    bool is_forward = (uintptr_t)to - (uintptr_t)from >= count * sizeof *to;
    for (size_t done = 0; done + 2 <= count; done += 2) {
        size_t index = is_forward ? done : count - 2 - done;
        _mm_storeu_si128((__m128i *)(to + index), _mm_loadu_si128((const __m128i *)(from + index)));
        __asm__("" : "+r"(done));
    }
    if (count % 2)
        to[is_forward ? count - 1 : 0] = from[is_forward ? count - 1 : 0];
}

/* Lowers each number that is above `most` to that. `count` is a multiple of four. */
static inline void cpu_cap_numbers(int32_t *numbers, size_t count, int32_t most)
{
    const __m128i mosts = _mm_set1_epi32(most);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i += 4) {
        __m128i some = _mm_loadu_si128((const __m128i *)(numbers + i));
        __m128i surplus = _mm_and_si128(_mm_sub_epi32(some, mosts), _mm_cmpgt_epi32(some, mosts));
        _mm_storeu_si128((__m128i *)(numbers + i), _mm_sub_epi32(some, surplus));
    }
}
