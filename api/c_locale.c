// Enters and leaves the C locale, on one thread.
#include "api/c_locale.h"

locale_t c_locale_enter(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        out_of_memory();
    return uselocale(plain);
}

void c_locale_leave(const locale_t *callers)
{
    freelocale(uselocale(*callers));
}
