// Knows nothing of lucidgc.
#include <gc/gc.h>
#include <new>

namespace shop
{

struct Order {
    explicit Order(Order *earlier) : next(earlier)
    {
    }
    virtual ~Order() = default;
    Order *next;
};

struct Archive {
    static Order *newest;
};

Order *Archive::newest;

} // namespace shop

int main()
{
    GC_INIT();
    for (int i = 0; i < 1000; i++)
        shop::Archive::newest = new (GC_MALLOC(sizeof(shop::Order))) shop::Order(shop::Archive::newest);
}
