// Hold this port against the samples in an export's description.

import { encodeMask, encodeObservation } from "./encoder.js";
import { readExport } from "./files.js";

const [modelPath] = process.argv.slice(2);
if (!modelPath) {
  console.error("usage: node check.js BOT.onnx");
  process.exit(2);
}
const { bot, description } = await readExport(modelPath);
const close = (a, b) => Math.abs(a - b) <= description.tolerance;

/** The names of all that this port gets wrong for a sample. */
async function faultsIn(sample) {
  const observation = encodeObservation(sample.view, description);
  const faults = new Set();
  sample.observation.forEach((expected, index) => {
    if (observation[index] === expected) return;
    faults.add(description.layout.findLast((part) => part.offset <= index).name);
  });
  const mask = encodeMask(sample.view, description);
  if (sample.action_mask.some((legal, action) => mask[action] !== legal)) faults.add("action_mask");

  const { moves, value } = await bot.advise(sample.view);
  for (const { move, probability } of moves) {
    const expected = sample.probabilities[description.actions.indexOf(move)];
    if (!close(probability, expected)) faults.add("probabilities");
  }
  if (!close(value, sample.value)) faults.add("value");
  return [...faults];
}

let matching = 0;
for (const sample of description.samples) {
  const faults = await faultsIn(sample);
  if (faults.length) console.error(`${sample.about}: wrong ${faults.join(", ")}`);
  else matching += 1;
}
console.log(`${matching} of ${description.samples.length} samples match`);
process.exitCode = matching === description.samples.length ? 0 : 1;
