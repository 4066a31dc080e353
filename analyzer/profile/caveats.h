// What misleads in a list of functions. profile_result gives what makes a profile incomplete.
#pragma once

#include "analyzer/profile/profile.h"

// Whether the kernel turns interrupts back on in it, so that it gets the timer's samples of the code before.
bool function_enables_interrupts(const struct model *model, uint32_t function);

// Explains that, if such a function has the most samples of its own.
void explain_leading_function(const struct profile *profile, struct result *result);
