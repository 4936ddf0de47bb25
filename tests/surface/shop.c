/* Usage: shop [wait]. Keeps more orders in each round. With an argument it stays until its input ends. */
#include <gc/gc.h>
#include <stdio.h>

enum {
    ROUNDS = 8,
    ORDERS_PER_ROUND = 40,
    QUERIES_PER_ORDER = 10,
    QUERY_BYTES = 2000,
};

struct order {
    struct order *next;
    char items[1000];
};

struct order *pending_orders;
void *volatile last_query;

static __attribute__((noinline)) void place_order(void)
{
    struct order *order = GC_MALLOC(sizeof *order);
    order->next = pending_orders;
    pending_orders = order;
    for (int query = 0; query < QUERIES_PER_ORDER; query++)
        last_query = GC_MALLOC_ATOMIC(QUERY_BYTES);
}

int main(int count, char **arguments)
{
    (void)arguments;
    GC_INIT();
    for (int round = 0; round < ROUNDS; round++) {
        for (int order = 0; order < ORDERS_PER_ROUND; order++)
            place_order();
        GC_gcollect();
    }
    puts("ready");
    return fflush(stdout) != 0 || (count > 1 && getchar() != EOF);
}
