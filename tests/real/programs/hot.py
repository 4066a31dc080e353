"""Spends most of its time in checksum."""

import time


def checksum(total):
    for i in range(10_000):
        total = (total * 31 + i) % 1_000_003
    return total


def main():
    total, start = 1, time.monotonic()
    while time.monotonic() - start < 3:
        total = checksum(total)
    print(total)


main()
