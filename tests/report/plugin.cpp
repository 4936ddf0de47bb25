// A library whose objects outlive it.
#include <gc/gc.h>
#include <new>

namespace plugin
{
struct Widget {
    virtual ~Widget() = default;
    void *next = nullptr;
    char text[400];
};
} // namespace plugin

extern "C" void *make_widget(void *next)
{
    auto *widget = new (GC_MALLOC(sizeof(plugin::Widget))) plugin::Widget;
    widget->next = next;
    return widget;
}
