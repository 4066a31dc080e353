// A library for `places` to load.
#include "burn.h"

void plugin_work(long steps);

void plugin_work(long steps)
{
    BURN(steps);
}
