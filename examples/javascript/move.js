// Print the bot's move for a full view.

import { readExport, readJson } from "./files.js";

const [modelPath, viewPath] = process.argv.slice(2);
if (!viewPath) {
  console.error("usage: node move.js BOT.onnx VIEW.json");
  process.exit(2);
}

const { bot } = await readExport(modelPath);
try {
  const { moves } = await bot.advise(await readJson(viewPath));
  console.log(moves[0].move);
} catch (error) {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}
