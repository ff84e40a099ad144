/** The compiled engine. Its memory holds one slot for each argument, and nothing else of a game. */

import { DATA } from "./data.js";
import { RummyError } from "./input.js";
import { namesIn } from "./notation.js";
import { MODULE } from "./module.js";

const PAGE = 65536;
const ALIGNMENT = 16;
const READERS = { int8: "Int8", int16: "Int16", int32: "Int32", int64: "BigInt64" };

const code = Uint8Array.from(atob(MODULE), (byte) => byte.charCodeAt(0));
const env = { exp: Math.exp, log: Math.log };
/** The calls, as the C header describes them. */
export const wasm = new WebAssembly.Instance(new WebAssembly.Module(code), { env }).exports;

let end = wasm.__heap_base.value;
let bytes = new Uint8Array(wasm.memory.buffer);
let numbers = new DataView(bytes.buffer);

/** Part of the engine's memory, kept for good. */
export class Slot {
  constructor(size) {
    this.size = size;
    this.at = Math.ceil(end / ALIGNMENT) * ALIGNMENT;
    end = this.at + size;
    if (end <= bytes.length) return;
    wasm.memory.grow(Math.ceil((end - bytes.length) / PAGE));
    bytes = new Uint8Array(wasm.memory.buffer);
    numbers = new DataView(bytes.buffer);
  }

  /** Copy bytes in, and return their address. */
  put(values) {
    if (values.length > this.size) throw new RangeError("the engine was given too much");
    bytes.set(values, this.at);
    return this.at;
  }

  /** A copy of the slot's first items, as a typed array. */
  take(Type = Uint8Array, count = this.size / Type.BYTES_PER_ELEMENT) {
    return new Type(bytes.slice(this.at, this.at + count * Type.BYTES_PER_ELEMENT).buffer);
  }
}

/** A slot for one of the engine's structures. Its 64-bit fields are BigInts. */
export class Struct extends Slot {
  #fields;

  constructor(name) {
    const { size, fields } = DATA.structs[name];
    super(size);
    this.#fields = fields;
  }

  get(field, index = 0) {
    const { offset, type, size } = this.#fields[field];
    return numbers[`get${READERS[type]}`](this.at + offset + index * size, true);
  }

  list(field, count) {
    return Array.from({ length: count }, (_, index) => this.get(field, index));
  }

  /** Set these fields, each to a number or a list, and the rest to zero. Returns the address. */
  fill(values) {
    bytes.fill(0, this.at, this.at + this.size);
    for (const [field, value] of Object.entries(values)) {
      const { offset, type, size, count } = this.#fields[field];
      const items = [value].flat().map(type === "int64" ? BigInt : Number);
      if (items.length > count) throw new RummyError(`${field} holds too much: ${count} at most`);
      for (const [index, item] of items.entries())
        numbers[`set${READERS[type]}`](this.at + offset + index * size, item, true);
    }
    return this.at;
  }
}

/** Where a refusal's particulars are written. */
export const detail = new Struct("detail");

/** A call's result, or else its error, thrown with `lead` before the cause. */
export function checked(result, lead = "") {
  if (result >= 0) return result;
  const told = (_, name) =>
    name === "cards" ? namesIn(detail.get(name)).join(" ") : detail.get(name);
  throw new RummyError(lead + DATA.errors[result].replace(/\{(\w+)\}/g, told));
}
