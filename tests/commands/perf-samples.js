// Writes a perf.data, in pipe mode, of samples that a test makes up.
const u16 = (value) => Buffer.from(Uint16Array.of(value).buffer);
const u32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
export const words = (...values) => Buffer.from(BigUint64Array.from(values, BigInt).buffer);
const padded = (bytes, size) => Buffer.concat([Buffer.from(bytes)], size);
const text = (value) => padded(value, (Buffer.byteLength(value) + 8) & ~7);

const RECORD = { name: 3, sample: 9, mmap2: 10, attributes: 64, feature: 80 };
const FIELDS = { ip: 1, tid: 2, time: 4, registers: 1 << 12, stack: 1 << 13 };
const FEATURE = { release: 4, architecture: 6 };
const IN_USER_SPACE = 2;
const HAS_BUILD_ID = 1 << 14;
const PID = 100;

function record(type, flags, ...parts) {
  const body = Buffer.concat(parts);
  return Buffer.concat([u32(type), u16(flags), u16(8 + body.length), body]);
}

function attributes(registerMask) {
  const bytes = Buffer.alloc(112);
  bytes.writeUInt32LE(1, 0); // a software event: cpu-clock
  bytes.writeUInt32LE(bytes.length, 4);
  words(
    1e6,
    Object.values(FIELDS).reduce((all, field) => all | field),
  ).copy(bytes, 16);
  words(registerMask).copy(bytes, 80);
  return record(RECORD.attributes, 0, bytes, words(1));
}

function mapping({ path, start, size, offset = 0, buildId = "" }, pid) {
  const id = Buffer.from(buildId, "hex");
  return record(
    RECORD.mmap2,
    IN_USER_SPACE | HAS_BUILD_ID,
    u32(pid),
    u32(pid),
    words(start, size, offset),
    u32(id.length),
    padded(id, 20),
    u32(5),
    u32(2),
    text(path),
  );
}

function sample({ registers, stack = words(0) }, index, pid) {
  return record(
    RECORD.sample,
    IN_USER_SPACE,
    words(registers.at(-1)),
    u32(pid),
    u32(pid),
    words(1000 + index),
    words(2, ...registers),
    words(stack.length),
    stack,
    words(stack.length),
  );
}

// Each sample has the registers that `registerNumbers` lists, in perf's order; the last is the program counter.
export function perfSamples({
  machine,
  release = "0.0",
  pid = PID,
  name = "program",
  registerNumbers,
  mappings,
  samples,
}) {
  return Buffer.concat([
    Buffer.from("PERFILE2"),
    words(16),
    attributes(registerNumbers.reduce((mask, number) => mask | (1n << BigInt(number)), 0n)),
    record(RECORD.feature, 0, words(FEATURE.architecture), u32(12), padded(machine, 12)),
    record(RECORD.feature, 0, words(FEATURE.release), u32(68), padded(release, 68)),
    record(RECORD.name, 0, u32(pid), u32(pid), text(name)),
    ...mappings.map((each) => mapping(each, pid)),
    ...samples.map((each, index) => sample(each, index, pid)),
  ]);
}
