// Spends most of its time in checksum.
use std::time::{Duration, Instant};

#[inline(never)]
fn checksum(values: &[u64], seed: u64) -> u64 {
    let mut sum = seed;
    for value in values {
        sum = sum.wrapping_mul(31) ^ (sum >> 7) ^ value;
    }
    sum
}

fn main() {
    let values: Vec<u64> = (0..10_000).collect();
    let (start, mut sum) = (Instant::now(), 1);
    while start.elapsed() < Duration::from_secs(3) {
        for _ in 0..100 {
            sum = checksum(&values, sum);
        }
    }
    println!("{}", sum);
}
