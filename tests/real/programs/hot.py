"""Spends most of its time in checksum."""


def checksum(total):
    for i in range(10_000):
        total = (total * 31 + i) % 1_000_003
    return total


def main():
    total = 1
    for _ in range(100):
        total = checksum(total)
    print(total)


main()
