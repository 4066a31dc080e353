// A pprof profile: three samples of 10 ms in peek, which is inlined into a library's parse, and one of 30 ms in main.
import { inOrder, message, packed as pack } from "./protobuf.js";

const STRINGS = [
  "",
  "samples",
  "count",
  "cpu",
  "nanoseconds",
  "main",
  "parse",
  "peek",
  "/bin/app",
  "/lib/libc.so.6",
  "c0ffee",
];
const text = (value) => STRINGS.indexOf(value);

export function pprof({ packed = true } = {}) {
  const list = (field, numbers) => (packed ? [[field, pack(numbers)]] : numbers.map((number) => [field, number]));
  const sample = (locations, values) => [2, message(...list(1, locations), ...list(2, values))];
  const location = (id, ...functions) => [
    4,
    message([1, id], [2, id === 10 ? 7 : 6], ...functions.map((each) => [4, inOrder(each, 12)])),
  ];
  return message(
    [1, inOrder(text("samples"), text("count"))],
    [1, inOrder(text("cpu"), text("nanoseconds"))],
    sample([20, 10], [3, 30e6]),
    sample([10], [1, 30e6]),
    [3, message([1, 6], [5, text("/lib/libc.so.6")])],
    [3, message([1, 7], [5, text("/bin/app")], [6, text("c0ffee")])],
    location(10, 1),
    location(20, 3, 2),
    ...["main", "parse", "peek"].map((name, index) => [5, inOrder(index + 1, text(name))]),
    ...STRINGS.map((each) => [6, each]),
  );
}
