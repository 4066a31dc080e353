// The engine's memory has no pages to advise on.
#pragma once

#define madvise(start, size, advice) ((void)(start), (void)(size))
