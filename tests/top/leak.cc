// Builds a table that stays, and then leaks among ten times as much garbage. It prints the bytes that it
// leaked.
#define GC_NEW_ABORTS_ON_OOM
#include <cstdio>
#include <gc/gc_allocator.h>
#include <gc/gc_cpp.h>
#include <list>

namespace shop
{

struct Object : gc {
    virtual ~Object() = default;
    Object *next = nullptr;
};

template <int bytes> struct Padded : Object {
    char padding[bytes - 1 - sizeof(Object) - sizeof(void *)] = {};
};

struct Product : Padded<128> {
};
struct Order : Padded<96> {
};
struct Request : Padded<192> {
};

constexpr int products = 180000, orders = 160000, requests_per_order = 5, recent_count = 4096;

Object *volatile catalogue, *volatile history, *volatile recent[recent_count];
using Receipts = std::list<long, gc_allocator<long>>;
Receipts &receipts = *new (GC) Receipts;

__attribute__((noinline)) void load_catalogue()
{
    for (int count = 0; count < products; count++) {
        Object *product = new Product;
        product->next = catalogue;
        catalogue = product;
    }
}

__attribute__((noinline)) void place_order()
{
    Object *order = new Order; // the leak
    order->next = history;
    history = order;
}

__attribute__((noinline)) void keep_receipt(long number)
{
    receipts.push_back(number);
}

__attribute__((noinline)) void browse(int number)
{
    for (int count = 0; count < requests_per_order; count++)
        recent[(number * requests_per_order + count) % recent_count] = new Request;
}

} // namespace shop

int main()
{
    GC_INIT();
    shop::load_catalogue();
    for (int number = 0; number < shop::orders; number++) {
        shop::place_order();
        shop::keep_receipt(number);
        shop::browse(number);
    }
    std::printf("%zu\n", shop::orders * GC_size(shop::history));
}
