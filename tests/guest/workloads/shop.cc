// C++ whose time is spent in functions that were inlined into a member of a template.
#include "burn.h"

#define INLINED inline __attribute__((always_inline))

namespace shop
{
static INLINED void round_price()
{
    BURN(40000000);
}

struct Item {
    INLINED void price() const
    {
        round_price();
    }
};

template <typename Thing> struct Cart {
    APART void total(const Thing &thing)
    {
        thing.price();
    }
};
} // namespace shop

int main()
{
    shop::Cart<shop::Item>().total(shop::Item());
}
