/* What the collector needs from x86-64 itself. */
#pragma once

#include "os/compiler.h"

#include <emmintrin.h>
#include <stdint.h>

enum {
    CPU_VECTOR_BYTES = 16,
    CPU_LINE_BYTES = 64,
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

/* One bit for each of 64 bytes, set if the byte is zero. */
static inline uint64_t cpu_zero_bytes(const uint8_t *bytes)
{
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        __m128i zeros = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)bytes + i), _mm_setzero_si128());
        bits |= (uint64_t)(unsigned)_mm_movemask_epi8(zeros) << (i * CPU_VECTOR_BYTES);
    }
    return bits;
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
    return (size_t)_mm_cvtsi128_si64(_mm_add_epi64(total, _mm_unpackhi_epi64(total, total)));
}
