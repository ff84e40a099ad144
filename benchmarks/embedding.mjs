// For embedding.py, which runs this beside its files: a move by the package, and by ONNX.

import { readFileSync } from "node:fs";

import * as ort from "onnxruntime-web";

import { BOTS, loadBot } from "./rummy/index.js";

const ROUNDS = 5;

const positions = JSON.parse(readFileSync("positions.json", "utf-8")).map((seen) => ({
  observation: Int8Array.from(seen.observation),
  action_mask: Int8Array.from(seen.action_mask),
}));
const bot = await loadBot(BOTS[0], { deterministic: true });
ort.env.wasm.numThreads = 1;
const session = await ort.InferenceSession.create(readFileSync("bot.onnx"));
const batchOfOne = (row) => new ort.Tensor("int8", row, [1, row.length]);

async function byOnnx({ observation, action_mask }) {
  const inputs = { observation: batchOfOne(observation), action_mask: batchOfOne(action_mask) };
  const { data } = (await session.run(inputs)).probabilities;
  return data.indexOf(Math.max(...data));
}

async function timed(play) {
  const [start, moves] = [performance.now(), []];
  for (const position of positions) moves.push(await play(position));
  return { moves, milliseconds: (performance.now() - start) / positions.length };
}

const rounds = [];
for (let round = 0; round <= ROUNDS; round++)
  rounds.push({ js: await timed((seen) => bot.act(seen)), onnx: await timed(byOnnx) });
console.log(JSON.stringify(rounds.slice(1))); // the first is a warm-up
