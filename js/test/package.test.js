import assert from "node:assert/strict";
import { test } from "node:test";

import { rummy } from "./package.js";

const { bestMelds, Game, handValue, loadBot, MOVES, PRESETS, RummyError } = rummy;
const { wasm } = await import(new URL("engine.js", process.env.RUMMY_PACKAGE));

const POSITION = {
  rules: "basic",
  phase: "play",
  hand: ["4H", "5H", "6H", "9C", "9D", "TD", "QS", "KS", "2C", "7S", "JC"],
  hand_sizes: [11, 7],
  melds: [["3S", "4S", "5S"]],
  discard_pile: ["KD", "8C"],
};

const refused = (cause) => (error) =>
  error instanceof RummyError && !assert.match(error.message, cause);

function playOut(game, bot) {
  while (!game.isOver) game.step(bot.act(game.observe(game.toMove)));
  return game;
}

/** The same numbers from 0 to 1 in every run. */
function seeded(state) {
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

// First, while no other network has been loaded.
test("a bot loaded for one setting has that network alone, until it prepares more", async () => {
  const bot = await loadBot("expert", { rules: "basic" });
  assert.notEqual(playOut(new Game({ seed: 1 }), bot).winner, null);
  const gin = new Game({ rules: "gin", seed: 1 });
  assert.throws(() => playOut(gin, bot), refused(/prepare/));
  await bot.prepare({ rules: "gin" });
  assert.ok(Math.max(...playOut(gin, bot).scores) >= 100);
});

test("a seed repeats a bot's choices, and another seed changes them", async () => {
  const actions = async (seed) =>
    playOut(new Game({ rules: "match", seed: 1 }), await loadBot("expert", { seed })).actions;
  assert.deepEqual(await actions(5), await actions(5n));
  assert.notDeepEqual(await actions(5), await actions(6));
});

test("moves are sampled by their probabilities", async () => {
  const bot = await loadBot("expert", { seed: 1 });
  const game = new Game({ seed: 2 });
  const isOpen = (seen) => Math.max(...bot.predict(seen).probabilities) < 0.7;
  while (!isOpen(game.observe(game.toMove))) game.step(bot.act(game.observe(game.toMove)));
  const seen = game.observe(game.toMove);
  const shares = new Float32Array(MOVES.length);
  for (let draw = 0; draw < 4000; draw++) shares[bot.act(seen)] += 1 / 4000;
  bot
    .predict(seen)
    .probabilities.forEach((chance, n) => assert.ok(Math.abs(chance - shares[n]) < 0.03));
});

test("a rule bot predicts the move that it then plays", async () => {
  const bot = await loadBot("random", { seed: 3 });
  const { probabilities, value } = bot.predict(POSITION);
  assert.deepEqual([probabilities[bot.act(POSITION)], value], [1, null]);
});

test("a mask that rules out all that the bot would play leaves the rest equal", async () => {
  const bot = await loadBot("expert");
  const game = new Game({ seed: 1 });
  const seen = game.observe(game.toMove);
  seen.action_mask.fill(0).fill(1, 10, 12);
  assert.deepEqual([...bot.predict(seen).probabilities.slice(9, 13)], [0, 0.5, 0.5, 0]);
  assert.ok([10, 11].includes(bot.act(seen)));
});

test("a copy goes its own way, and nothing that a game hands out can change it", () => {
  const game = new Game({ rules: "match", seed: 4 });
  game.step("draw discard");
  const before = structuredClone(game.view(0));
  const twin = game.copy();
  twin.step(twin.legalMoves()[0]);
  game.view(0).history[0].cards.pop();
  for (const list of [game.actions, game.history, game.scores]) list.pop();
  assert.deepEqual([game.view(0), game.actions.length, twin.actions.length], [before, 1, 2]);
});

test("a fresh seed is told, and deals the same game again", () => {
  const game = new Game();
  assert.notEqual(game.seed, new Game().seed);
  assert.deepEqual(new Game({ seed: game.seed }).view(0), game.view(0));
});

test("cards may be written in any case and order, and a ten as 10", () => {
  const game = new Game({ seed: 1 });
  assert.deepEqual(game.actionsFor(" Meld jh 10h  9H"), game.actionsFor("meld 9H TH JH"));
  const hand = ["4h", "5H", "6H", "10d", "AS"];
  assert.deepEqual(bestMelds(hand), {
    melds: [["4H", "5H", "6H"]],
    layoffs: [],
    unmelded: ["TD", "AS"],
    deadwood: 11,
  });
  assert.equal(handValue(hand, { ace_points: 15 }), 40);
});

test("bad input names its cause", async () => {
  const [game, bot] = [new Game({ seed: 1 }), await loadBot("expert")];
  const seen = game.observe(game.toMove);
  const ask = (changes) => () => bot.choose({ ...POSITION, ...changes });
  for (const [call, cause] of [
    [() => new Game("gin"), /options must be an object/],
    [() => new Game({ player: 3 }), /unknown key "player"/],
    [() => new Game({ players: 5 }), /players must be .* 2 to 4, not 5/],
    [() => new Game({ players: "2" }), /not "2"/],
    [() => new Game({ rules: "gin", players: 3 }), /for two players, not 3/],
    [() => new Game({ rules: "constructor" }), /unknown rules .* choose from basic/],
    [() => new Game({ rules: { jokers: 2 } }), /unknown key "jokers"/],
    [() => new Game({ rules: { hand_size: 11 } }), /hand_size .* 3 to 10, not 11/],
    [() => new Game({ rules: { ace_high: 1 } }), /true or false/],
    [() => new Game({ rules: { ...PRESETS.gin, restock: "shuffle" } }), /wall needs restock/],
    [() => new Game({ seed: 2 ** 60 }), /BigInt/],
    [() => new Game({ seed: -1n }), /seed must be/],
    [() => game.step(563), /from 0 to 562/],
    [() => game.step(2 ** 32), /from 0 to 562/],
    [() => game.step(), /not undefined/],
    [() => game.step("draw"), /not a move: write one as in/],
    [() => game.step("meld 2C 5H 9S"), /no set and no run/],
    [() => game.step("discard 2C"), /cannot discard 2C: a turn begins with a draw/],
    [() => game.observe(2), /seat .* 0 to 1/],
    [() => game.view(null), /seat .* not null/],
    [() => game.record(["Ann"]), /each of 2 seats/],
    [() => game.record(["Ann", "B\nob"]), /printable/],
    [() => game.record(["Ann", "Bob"], ["Guide"]), /playedBy has 1 items: 0 at most/],
    [() => bot.act(), /must be an object/],
    [() => bot.act(game.observe(1 - game.toMove)), /no move to make/],
    [() => bot.act(game.view(1 - game.toMove)), /no move to make/],
    [() => bot.act({ ...seen, observation: seen.observation.slice(1) }), /1078 or 1184 numbers/],
    [
      () => bot.act({ ...seen, observation: Array.from(seen.observation, (n) => n / 127) }),
      /scaled/,
    ],
    [() => bot.act({ observation: seen.observation }), /action_mask must be 563/],
    [ask({ hand: undefined }), /lacks hand/],
    [ask({ pile: [] }), /unknown key "pile"/],
    [ask({ hand: "4H 5H" }), /hand must be a list/],
    [ask({ discard_pile: ["1X"] }), /discard_pile: "1X" is not a card/],
    [ask({ discard_pile: ["4H"] }), /4H cannot be in two places/],
    [ask({ melds: [["3S", "4S", "6S"]] }), /3S 4S 6S is not a meld/],
    [ask({ melds: [["QC", "KC", "AC"]] }), /is not a meld under these rules/],
    [ask({ melds: Array(30).fill([]) }), /a meld/],
    [ask({ hand_sizes: [10, 8] }), /hand has 11 cards, but hand_sizes gives 10/],
    [ask({ hand_sizes: [11, 9] }), /hold 23 cards in all, but in this phase 21/],
    [ask({ hand_sizes: [11, 7, 7, 7, 7, 7] }), /hand_sizes has 6 items/],
    [ask({ stock_size: 40 }), /stock cannot hold 40/],
    [ask({ taken: "AH" }), /AH cannot have been taken/],
    [ask({ shown: [[], ["4H"]] }), /4H cannot be in two places/],
    [ask({ scores: [1] }), /one for each of 2 seats/],
    [ask({ turn: 1 }), /turn is 1, but this position takes 2/],
    [ask({ rules: "gin" }), /only by a knock in progress/],
    [ask({ legal_moves: ["draw stock"] }), /legal_moves .* disagree/],
    [ask({ history: [{ seat: 1, move: "draw discard" }] }), /needs the card/],
  ])
    assert.throws(call, refused(cause));
  await assert.rejects(loadBot("master"), refused(/choose from expert, random, guide/));
  await assert.rejects(loadBot("guide", { determinstic: true }), refused(/unknown key/));
  assert.deepEqual(game.actions, []);
});

test("any bytes at all get a legal move or an error, and harm nothing", async () => {
  const bots = await Promise.all(rummy.BOTS.map((name) => loadBot(name, { deterministic: true })));
  const play = () =>
    ["basic", "gin"].map((rules) => playOut(new Game({ rules, seed: 7 }), bots[0]).actions);
  const [before, random] = [play(), seeded(1)];
  let moves = 0;
  for (let trial = 0; trial < 3000; trial++) {
    const game = new Game({ rules: ["basic", "printed", "gin"][trial % 3], seed: trial });
    if (trial % 2) game.step("draw discard");
    const seen = game.observe(game.toMove);
    for (const row of Object.values(seen))
      for (let count = 2 ** (trial % 10); count--;)
        row[Math.floor(random() * row.length)] = random() * 256;
    for (const bot of bots) {
      try {
        assert.ok(seen.action_mask[bot.act(seen)]);
        moves++;
      } catch (error) {
        if (!(error instanceof RummyError)) throw error;
      }
    }
  }
  assert.ok(moves > 3000);
  assert.deepEqual(play(), before);
});

test("games and bots that are made and dropped do not grow the engine's memory", async () => {
  (await loadBot("expert")).choose(POSITION);
  const size = wasm.memory.buffer.byteLength;
  for (let seed = 0; seed < 5000; seed++) new Game({ seed }).copy().step(0);
  for (let seed = 0; seed < 200; seed++) (await loadBot("expert", { seed })).choose(POSITION);
  assert.equal(wasm.memory.buffer.byteLength, size);
});
