// Leaks orders in a map behind a global, among ten times as much garbage. Prints the bytes of the orders.
#define GC_NEW_ABORTS_ON_OOM
#include <cstdio>
#include <gc/gc_allocator.h>
#include <gc/gc_cpp.h>
#include <map>

namespace shop
{

struct Order : gc {
    virtual ~Order() = default;
    char address[200] = {};
};

struct Request : gc {
    virtual ~Request() = default;
    char text[2600] = {};
};

using Orders = std::map<int, Order *, std::less<int>, gc_allocator<std::pair<const int, Order *>>>;
Orders *volatile pending_orders;
Request *volatile recent[32];

} // namespace shop

int main()
{
    GC_INIT();
    shop::pending_orders = new (GC) shop::Orders;
    size_t leaked_bytes = 0;
    for (int number = 0; number < 10000; number++) {
        shop::recent[number % 32] = new shop::Request;
        leaked_bytes += GC_size((*shop::pending_orders)[number] = new shop::Order);
    }
    std::printf("%zu\n", leaked_bytes);
}
