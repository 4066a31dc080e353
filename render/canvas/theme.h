// The colours of everything but the data.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t rgb; // 0xRRGGBB

struct theme {
    bool dark;
    rgb background;
    rgb panel; // an idle lane, a table's stripe
    rgb grid;
    rgb text, muted_text;
    rgb accent;
    rgb other_threads; // those that are not listed
    rgb warning;       // gaps
    rgb paused;
};

const struct theme *theme_get(bool dark);

rgb rgb_mix(rgb from, rgb to, double share); // share 0 is `from`, 1 is `to`
rgb rgb_text_on(rgb background);             // black or white, whichever reads better
