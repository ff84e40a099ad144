/** The exported bot's networks. Each is fetched once, when it is first needed, and then kept. */

import { DATA, NETWORK_URLS } from "./data.js";
import { Slot } from "./engine.js";
import { RummyError } from "./input.js";

const WORD = 4;
const requests = new Map();
const loaded = new Map();

/** An address and a count of words, as the engine's calls take them. */
function kept(bytes) {
  return [new Slot(bytes.length).put(bytes), Math.floor(bytes.length / WORD)];
}

export const networkIndexes = [...NETWORK_URLS.keys()];
/** The bot with none of its networks, which is enough to tell which one a position needs. */
export const routes = kept(new Uint8Array(Int32Array.from(DATA.bot.routes).buffer));
export const room = [new Slot(WORD * DATA.bot.room).at, DATA.bot.room];

export function networkFor(index) {
  if (loaded.has(index)) return loaded.get(index);
  throw new RummyError(
    `${DATA.bot.name} was loaded for another setting: first await bot.prepare({ rules, players })`,
  );
}

export function fetchNetwork(index) {
  if (!requests.has(index)) requests.set(index, load(index));
  return requests.get(index);
}

async function load(index) {
  const url = NETWORK_URLS.get(index);
  try {
    const words = (await read(url)).stream().pipeThrough(new DecompressionStream("gzip"));
    loaded.set(index, kept(new Uint8Array(await new Response(words).arrayBuffer())));
  } catch (cause) {
    requests.delete(index); // so that it can be tried again
    throw new RummyError(`cannot load ${url}: ${cause.message || "it is damaged"}`, { cause });
  }
}

async function read(url) {
  // Node cannot fetch a file. Asked for this way, its module is nothing for a bundler to resolve.
  const files =
    url.protocol === "file:" && globalThis.process?.getBuiltinModule("node:fs/promises");
  if (files) return new Blob([await files.readFile(url)]);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.blob();
}
