// Spends most of its time in checksum.
function checksum(sum) {
  for (let i = 0; i < 1_000_000; i++) sum = (Math.imul(sum, 31) + (sum >> 7)) | 0;
  return sum;
}

let total = 1;
for (let round = 0; round < 2000; round++) total = checksum(total);
console.log(total);
