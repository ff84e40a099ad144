/** Replay Python's games, and tell all that the package makes of each position. */

import { answerEach, base64, orRefusal, rummy } from "./package.js";

const [learned, ...ruleBots] = await Promise.all(
  rummy.BOTS.map((name) => rummy.loadBot(name, { deterministic: true })),
);

function inBrief(game) {
  const seen = game.observe(game.toMove);
  const { probabilities, value } = learned.predict(seen);
  return {
    observation: base64(seen.observation),
    action_mask: base64(seen.action_mask),
    probabilities: [...probabilities.entries()].filter(([, chance]) => chance),
    value,
    best: learned.act(seen),
    by_rule: ruleBots.map((bot) => bot.act(seen)),
  };
}

function inFull(game, moves) {
  const seats = [...Array(game.players).keys()];
  return {
    views: seats.map((seat) => game.view(seat)),
    observations: seats.map((seat) => base64(game.observe(seat).observation)),
    knocks: Object.entries(game.knocks()),
    tried: moves.map((move) => orRefusal(() => (game.copy().step(move), game.actionsFor(move)))),
    record: game.record(seats.map((seat) => `Zoë, "${seat}" # holds:`)),
    substituted: game.record(
      null,
      game.actions.map((_, step) => (step % 3 ? null : 'A:  "b" #')),
    ),
  };
}

answerEach(({ rules, players, seed, actions, forfeits, tries }) => {
  const game = new rummy.Game({ rules, players, seed: BigInt(seed) });
  const [brief, full] = [[], {}];
  for (const [step, action] of actions.entries()) {
    brief.push(inBrief(game));
    if (step in tries) full[step] = inFull(game, tries[step]);
    game.step(action);
  }
  if (forfeits) game.forfeit();
  full[actions.length] = inFull(game, tries[actions.length]);
  const { rounds, winner, truncated, scores } = game;
  return { brief, full, end: { rounds, winner, truncated, scores } };
});
