// Spends most of its time in checksum.
package main

import (
	"fmt"
	"time"
)

//go:noinline
func checksum(sum uint64) uint64 {
	for i := 0; i < 1000000; i++ {
		sum = sum*31 + sum>>7
	}
	return sum
}

func work(done chan uint64) {
	sum := uint64(1)
	for start := time.Now(); time.Since(start) < 3*time.Second; {
		sum = checksum(sum)
	}
	done <- sum
}

func main() {
	done := make(chan uint64)
	go work(done)
	fmt.Println(<-done)
}
