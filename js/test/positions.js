/** The observation that each plain position gives a bot, and the move that it then makes. */

import { answerEach, base64, orRefusal, rummy } from "./package.js";

const { stateOf } = await import(new URL("position.js", process.env.RUMMY_PACKAGE));
const bot = await rummy.loadBot(rummy.BOTS[0], { deterministic: true });

answerEach((position) =>
  orRefusal(() => {
    const { observation, action_mask } = stateOf(position).observe(position.seat ?? 0);
    return {
      observation: base64(observation),
      action_mask: base64(action_mask),
      move: bot.choose(position),
    };
  }),
);
