// The rest of ccviz counts on the C locale, which a program that uses the library may have left.
#pragma once

#include "base/memory.h"

#include <locale.h>

// Puts the calling thread in the C locale until the end of the scope.
#define USE_C_LOCALE AUTO(c_locale_leave) locale_t callers_locale_ = c_locale_enter()

locale_t c_locale_enter(void);
void c_locale_leave(const locale_t *callers);
