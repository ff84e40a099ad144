// What the two commands share: reading an export from disk.

import { readFile } from "node:fs/promises";

import { loadBot } from "./bot.js";

export async function readJson(path) {
  // Unlike readFile's own decoding, TextDecoder drops a byte order mark.
  return JSON.parse(new TextDecoder().decode(await readFile(path)));
}

export async function readExport(modelPath) {
  const description = await readJson(modelPath.replace(/(\.onnx)?$/i, ".json"));
  return { description, bot: await loadBot(await readFile(modelPath), description) };
}
