// A mapped file that may shrink. The kernel's answer to a read past its new end is SIGBUS; here the lost part
// reads as zeros, and the owner asks afterwards. Any other SIGBUS goes where it went before.
#pragma once

#include "base/memory.h"

const uint8_t *guarded_map(int descriptor, size_t size); // NULL, with errno set, where it cannot be mapped
bool guarded_map_failed(const uint8_t *bytes);
void guarded_unmap(const uint8_t *bytes, size_t size);
