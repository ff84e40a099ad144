// A match of Gin. The page keeps the game, and sends `expert` only what its seat knows.
//   rummy export expert --to js --out rummy
//   npm install ./rummy && npm run dev

import { Game, loadBot } from "rummy-expert";

const game = new Game({ rules: "gin", seed: 1 });
const guide = await loadBot("guide", { deterministic: true });
const expert = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });

function say(line: string) {
  document.querySelector("#moves")?.append(`${line}\n`);
}

function play(move: string) {
  say(`seat ${game.toMove}: ${move}`);
  game.step(move);
}

function playOn() {
  while (game.toMove === 1) play(guide.choose(game.view(1)));
  if (game.isOver) say(`final scores: ${game.scores.join(" to ")}`);
  else expert.postMessage(game.view(0));
}

expert.onmessage = ({ data: move }: MessageEvent<string>) => {
  play(move);
  playOn();
};
playOn();
