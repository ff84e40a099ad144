// An exported bot in onnxruntime-web. This file and those that it imports also run in a browser.

import * as ort from "onnxruntime-web";

import { encodeMask, encodeObservation } from "./encoder.js";

/** `model` is the .onnx file's bytes or URL, and `description` the parsed .json beside it. */
export async function loadBot(model, description) {
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(model);
  const batchOfOne = (row) => new ort.Tensor("int8", row, [1, row.length]);

  /** The legal moves, best first, and the seat's chance of winning. */
  async function advise(view) {
    if (!view.legal_moves?.length) throw new Error("the view has no legal_moves");
    const { probabilities, value } = await session.run({
      observation: batchOfOne(encodeObservation(view, description)),
      action_mask: batchOfOne(encodeMask(view, description)),
    });
    const moves = view.legal_moves.map((move) => ({
      move,
      probability: probabilities.data[description.actions.indexOf(move)],
    }));
    return { moves: moves.sort((a, b) => b.probability - a.probability), value: value.data[0] };
  }

  return { advise };
}
