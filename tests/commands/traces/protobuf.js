// Protocol buffers' wire format.
const varint = (n) => (n < 128 ? [n] : [128 + (n % 128), ...varint(Math.floor(n / 128))]);
export const packed = (numbers) => Buffer.from(numbers.flatMap(varint));

// A message of [field, value] pairs, where a value is a number, a string or bytes.
export const message = (...fields) =>
  Buffer.concat(
    fields.flatMap(([field, value]) =>
      typeof value === "number"
        ? [packed([field * 8, value])]
        : [packed([field * 8 + 2, Buffer.byteLength(value)]), Buffer.from(value)],
    ),
  );
export const inOrder = (...values) => message(...values.map((value, index) => [index + 1, value]));
