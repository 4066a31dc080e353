// Spends most of its time in the second of two lambdas, and the rest in the first and in two overloads.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

namespace digest
{
__attribute__((noinline)) unsigned long fold(unsigned long value)
{
    for (int i = 0; i < 20000; i++)
        value = value * 31 + (value >> 7);
    return value;
}

__attribute__((noinline)) unsigned long fold(double value)
{
    for (int i = 0; i < 2000; i++)
        value = value * 0.5 + 1;
    return static_cast<unsigned long>(value);
}
} // namespace digest

int main()
{
    std::vector<unsigned long> values(100, 1);
    auto light = [](unsigned long &value) {
        for (int i = 0; i < 300; i++)
            value = value * 33 + (value >> 5);
    };
    auto heavy = [](unsigned long &value) {
        for (int i = 0; i < 3000; i++)
            value = value * 37 + (value >> 3);
    };
    auto end = std::chrono::steady_clock::now() + std::chrono::seconds(3);
    while (std::chrono::steady_clock::now() < end) {
        std::for_each(values.begin(), values.end(), light);
        std::for_each(values.begin(), values.end(), heavy);
        values[0] += digest::fold(values[1]) + digest::fold(static_cast<double>(values[2]));
    }
    std::printf("%lu\n", values[0]);
}
