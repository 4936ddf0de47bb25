// As leak.c, with a class, a template and an inlined operator new.
#include <gc/gc_cpp.h>

namespace shop
{
struct Order {
    Order *next = nullptr;
    char details[72];
    virtual ~Order() = default;
};

template <typename Item> struct Ledger {
    Item *first;

    __attribute__((noinline)) void remember(const Item &item)
    {
        Item *copy = new (UseGC) Item(item); /* the leak */
        copy->next = first;
        first = copy;
    }
};

Ledger<Order> ledger;

__attribute__((noinline)) void make_garbage()
{
    void *volatile text = GC_MALLOC_ATOMIC(sizeof(Order));
    (void)text;
}
} // namespace shop

int main()
{
    GC_INIT();
    for (int request = 0; request < 100000; request++) {
        shop::ledger.remember(shop::Order());
        for (int i = 0; i < 10; i++)
            shop::make_garbage();
    }
}
