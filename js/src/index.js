export { BOTS, loadBot } from "./bots.js";
export { Game } from "./game.js";
export { RummyError } from "./input.js";
export { MOVES } from "./notation.js";
export { bestMelds, handValue, loadRules, PRESETS } from "./rules.js";
