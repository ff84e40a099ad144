// A bot that is a program: rummy eval "cmd:node starter_bot.mjs" guide
// It reads a line of JSON, and writes one. docs/competition.md lists all that it is told.

import { createInterface } from "node:readline";

const rank = (card) => "A23456789TJQK".indexOf(card[0]);

// How many cards of the hand could share a meld with this one.
function company(card, hand) {
  const near = (c) => (c[1] === card[1] ? Math.abs(rank(c) - rank(card)) === 1 : c[0] === card[0]);
  return hand.filter(near).length;
}

function choose({ legal_moves: moves, hand, phase, discard_pile: pile, taken }, knocks) {
  if (phase === "draw") {
    const wanted = moves.includes("draw discard") && company(pile.at(-1), hand) > 1;
    return wanted ? "draw discard" : "draw stock"; // in Gin, this also passes
  }
  const layDowns = [...Object.keys(knocks), ...moves.filter((m) => !m.startsWith("discard"))];
  if (layDowns.length) return layDowns[0];
  const worth = (card) => (card === taken ? 1000 : 20 * company(card, hand) - rank(card));
  const cards = moves.map((move) => move.split(" ")[1]);
  return `discard ${cards.sort((a, b) => worth(a) - worth(b))[0]}`;
}

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.type === "start") {
    console.log(JSON.stringify({ ready: message.protocol === 1 }));
  } else if (message.type === "move") {
    console.log(JSON.stringify({ move: choose(message.view, message.knocks) }));
  }
}
