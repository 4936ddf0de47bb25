// Keeps objects of one class in a global, among ten times as much garbage.
#include <gc/gc.h>
#include <new>

namespace shop
{
struct Message {
    virtual ~Message() = default;
    Message *next = nullptr;
};
struct Order : Message {
    char items[200];
};
struct Query : Message {
    char text[2000];
};

Message *pending_orders;
Message *volatile last_query;

__attribute__((noinline)) void place_order()
{
    Order *order = new (GC_MALLOC(sizeof(Order))) Order;
    order->next = pending_orders;
    pending_orders = order;
}

__attribute__((noinline)) void answer_query()
{
    last_query = new (GC_MALLOC(sizeof(Query))) Query;
}
} // namespace shop

int main()
{
    GC_INIT();
    for (int round = 0; round < 60000; round++) {
        shop::answer_query();
        shop::place_order();
    }
}
