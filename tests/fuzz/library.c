/* The seed of the ELF harness: nested inlined calls, and several kinds of frame. */

void consume(void *memory);

static inline __attribute__((always_inline)) void inner(int count)
{
    while (count-- > 0)
        consume(&count);
}

static inline __attribute__((always_inline)) void outer(int count)
{
    if (__builtin_expect(count > 9, 0))
        inner(count / 2);
    inner(count);
}

void begin(int count)
{
    outer(count);
}

void realigned(int count)
{
    _Alignas(64) char fixed[64];
    consume(fixed);
    consume(__builtin_alloca(count));
    outer(count);
}
