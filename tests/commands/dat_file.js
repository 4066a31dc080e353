// Writes trace.dat files from the manual's description, sharing no code with the reader under test.
import { deflateSync } from "node:zlib";

const join = (...parts) => Buffer.concat(parts.flat(Infinity));
const text = (string) => Buffer.from(`${string}\0`, "latin1");
const padded = (bytes, multiple) => join(bytes, Buffer.alloc((multiple - (bytes.length % multiple)) % multiple));

export const NEW_STATES = { S: 1, D: 2, T: 4, t: 8, X: 0x10, Z: 0x20, P: 0x40, I: 0x80 };
export const OLD_STATES = { S: 1, D: 2, T: 4, t: 8, Z: 16, X: 32, x: 64, K: 128, W: 256, P: 512 };

export class DatFile {
  constructor(form = {}) {
    Object.assign(this, {
      version: 6,
      big: false,
      long: 8,
      pageSize: 4096,
      zlib: false,
      extraCommon: 0,
      states: NEW_STATES,
      commPlace: "",
      ...form,
    });
    const comm = (name) => [`char ${name}[16]`, name, 16];
    const int = (name) => [`int ${name}`, name, 4];
    this.fields = {
      sched_switch: [
        comm("prev_comm"),
        int("prev_pid"),
        int("prev_prio"),
        ["long prev_state", "prev_state", this.long],
        comm("next_comm"),
        int("next_pid"),
        int("next_prio"),
      ],
      sched_migrate_task: [
        this.commPlace ? [`${this.commPlace} char[] comm`, "comm", 4] : comm("comm"),
        int("pid"),
        int("prio"),
        int("orig_cpu"),
        int("dest_cpu"),
      ],
      cpu_idle: [int("state")],
    };
  }

  uint(size, value) {
    const bytes = Buffer.alloc(8);
    bytes.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value)));
    return this.big ? bytes.subarray(0, size).reverse() : bytes.subarray(0, size);
  }

  sized(size, bytes) {
    return join(this.uint(size, bytes.length), Buffer.from(bytes));
  }

  id(name) {
    return 300 + Object.keys(this.fields).indexOf(name);
  }

  format(name) {
    let offset = 0;
    const line = ([declaration, , size]) =>
      `\tfield:${declaration};\toffset:${(offset += size) - size};\tsize:${size};\tsigned:0;\n`;
    const common = [
      ["unsigned short common_type", "", 2],
      ["unsigned char common_flags", "", 1],
      ["unsigned char common_preempt_count", "", 1],
      ["int common_pid", "", 4],
    ];
    if (this.extraCommon) common.push(["int common_vendor", "", this.extraCommon]);
    const letters = Object.entries(this.states)
      .map(([letter, bit]) => `{ ${bit}, "${letter}" }`)
      .join(", ");
    const print = name === "sched_switch" ? `"%s", __print_flags(REC->prev_state, "|", ${letters})` : '"event"';
    return `name: ${name}\nID: ${this.id(name)}\nformat:\n${common.map(line).join("")}\n${this.fields[name].map(line).join("")}\nprint fmt: ${print}\n`;
  }

  word(type, delta) {
    return this.uint(4, this.big ? type * 2 ** 27 + delta : delta * 32 + type);
  }

  // A record `delta` after the one before it; `longForm` gives its length in a word of its own.
  event(delta, name, values, longForm = false) {
    const start = 8 + this.extraCommon;
    const end = this.fields[name].reduce((sum, [, , size]) => sum + size, start);
    let tail = Buffer.alloc(0);
    const parts = this.fields[name].map(([declaration, key, size]) => {
      if (declaration.includes("_loc")) {
        tail = text(values[key]);
        return this.uint(4, tail.length * 65536 + (declaration.startsWith("__rel") ? end - start - 4 : end));
      }
      return size === 16
        ? join(Buffer.from(values[key] ?? ""), Buffer.alloc(16)).subarray(0, 16)
        : this.uint(size, values[key] ?? 0);
    });
    const body = padded(join(this.uint(2, this.id(name)), Buffer.alloc(start - 2), parts, tail), 4);
    return longForm
      ? join(this.word(0, delta), this.uint(4, body.length + 4), body)
      : join(this.word(body.length / 4, delta), body);
  }

  // Threads are [tid, name]; null is idle.
  change(delta, prev, next, state = 1, longForm = false) {
    const [prev_pid, prev_comm] = prev ?? [0, "swapper"];
    const [next_pid, next_comm] = next ?? [0, "swapper"];
    return this.event(
      delta,
      "sched_switch",
      { prev_pid, prev_comm, next_pid, next_comm, prev_state: prev ? state : 0 },
      longForm,
    );
  }

  extend(delta) {
    return join(this.word(30, delta % 2 ** 27), this.uint(4, Math.floor(delta / 2 ** 27)));
  }

  stamp(time) {
    return join(this.word(31, time % 2 ** 27), this.uint(4, Math.floor(time / 2 ** 27)));
  }

  discarded(delta, size) {
    return join(this.word(29, delta), this.uint(4, size), Buffer.alloc(size - 4, 0xee));
  }

  // `lost` is the number of events lost before the page, or true where it is not known.
  page(time, records, lost = false) {
    const body = join(records);
    const flags = lost === true ? 2 ** 31 : lost ? 2 ** 31 + 2 ** 30 : 0;
    return padded(
      join(this.uint(8, time), this.uint(this.long, body.length + flags), body, this.uint(this.long, Number(lost))),
      this.pageSize,
    );
  }

  option(id, ...parts) {
    return join(this.uint(2, id), this.sized(4, join(parts)));
  }

  packed(bytes) {
    const packed = deflateSync(bytes);
    return join(this.uint(4, packed.length), this.uint(4, bytes.length), packed);
  }

  section(id, body, compressed = this.zlib) {
    return join(
      this.uint(2, id),
      this.uint(2, compressed),
      this.uint(4, 0),
      this.sized(8, compressed ? this.packed(body) : body),
    );
  }

  // `buffers` maps an instance's name ("" is the top one) to each core's list of pages.
  bytes(buffers, options = []) {
    const pageHeader =
      `\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n\tfield: local_t commit;\toffset:8;\tsize:${this.long};\tsigned:1;\n` +
      `\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n\tfield: char data;\toffset:${8 + this.long};\tsize:${this.pageSize - 8 - this.long};\tsigned:1;\n`;
    const start = join(
      Buffer.from([0x17, 8, 0x44]),
      text(`tracing${this.version}`),
      Buffer.from([this.big, this.long]),
      this.uint(4, this.pageSize),
    );
    const headers = join(
      text("header_page"),
      this.sized(8, pageHeader),
      text("header_event"),
      this.sized(8, "# none\n"),
    );
    const names = Object.keys(this.fields);
    const formats = join(
      this.uint(4, 1),
      text("sched"),
      this.uint(4, names.length),
      names.map((name) => this.sized(8, this.format(name))),
    );
    return this.version === 6
      ? this.version6(join(start, headers, this.uint(4, 0), formats), buffers, options)
      : this.version7(start, headers, formats, buffers, options);
  }

  version6(head, buffers, options) {
    const cores = Object.values(buffers)[0].length;
    const instances = Object.keys(buffers).filter(Boolean);
    const build = (places) => {
      const tables = [];
      let file = join(
        head,
        Buffer.alloc(16),
        this.uint(4, cores),
        text("options  "),
        options,
        instances.map((name, i) => this.option(3, this.uint(8, places[i + 1] ?? 0), text(name))),
        this.uint(2, 0),
      );
      for (const name of ["", ...instances]) {
        const data = Array.from({ length: cores }, (_, core) => join(buffers[name]?.[core] ?? []));
        let offset = Math.ceil((file.length + 10 + 16 * cores) / this.pageSize) * this.pageSize;
        tables.push(file.length);
        file = join(
          padded(
            join(
              file,
              text("flyrecord"),
              data.map(({ length }) => [this.uint(8, (offset += length) - length), this.uint(8, length)]),
            ),
            this.pageSize,
          ),
          data,
        );
      }
      return { file, tables };
    };
    return build(build([]).tables).file;
  }

  version7(start, headers, formats, buffers, options) {
    let file = join(start, text(this.zlib ? "zlib" : "none"), text("1"), Buffer.alloc(8));
    const pointer = file.length - 8;
    const found = [...options, this.option(8, this.uint(4, Object.values(buffers)[0].length))];
    for (const [id, body] of [
      [16, headers],
      [17, this.uint(4, 0)],
      [18, formats],
      [19, this.uint(4, 0)],
      [20, this.uint(4, 0)],
      [21, this.uint(8, 0)],
    ]) {
      found.push(this.option(id, this.uint(8, file.length)));
      file = join(file, this.section(id, body));
    }
    for (const [name, cores] of Object.entries(buffers)) {
      const place = file.length;
      const table = [];
      file = join(file, this.section(3, Buffer.alloc(0), false));
      cores.forEach((pages, core) => {
        if (!pages.length) return;
        const data = join(this.zlib ? pages.map((page) => this.packed(page)) : pages);
        file = padded(file, this.pageSize);
        table.push([this.uint(4, core), this.uint(8, file.length), this.uint(8, data.length)]);
        file = join(file, this.zlib ? this.uint(4, pages.length) : [], data);
      });
      this.uint(2, this.zlib).copy(file, place + 2);
      this.uint(8, file.length - place - 16).copy(file, place + 8);
      found.push(
        this.option(
          3,
          this.uint(8, place),
          text(name),
          text("mono"),
          this.uint(4, this.pageSize),
          this.uint(4, table.length),
          table,
        ),
      );
    }
    this.uint(8, file.length).copy(file, pointer);
    return join(file, this.section(0, join(found, this.option(0, this.uint(8, 0))), false));
  }
}
