/** Makes the requests that a server was given at the page's table, and prints its messages. */

import { json } from "node:stream/consumers";
import { mock } from "node:test";

const load = (name) => import(`${process.argv[2]}/${name}.js`);
const { handle } = await load("requests");
const { Room } = await load("room");
const { newGame, newTable } = await load("setup");
const { snapshot } = await load("snapshot");

const REQUESTS_BETWEEN_RELOADS = 7;

async function replay({ setup, seed, actions, requests }) {
  const messages = [];
  const note = (message) => message && messages.push(structuredClone(message));
  // The bots repeat the server's moves, since another test holds their choices to Python's.
  const bots = { get: () => ({ act: () => actions[room.table.game.actions.length] }) };
  const open = (saved) => new Room(saved, bots, () => note(snapshot(room, "")));
  const letBotsPlay = () => {
    while (room.table.mover !== null && !room.isAwaited) mock.timers.tick(1);
  };

  let room = open(newTable(setup, { ...newGame(), seed }));
  room.refresh();
  letBotsPlay();
  for (const [number, request] of requests.entries()) {
    if (number % REQUESTS_BETWEEN_RELOADS === 0) {
      room.close();
      room = open(JSON.parse(JSON.stringify(room.saved)));
      room.refresh();
      messages.pop();
    }
    if (request === "wait") mock.timers.tick(1000 * setup.countdown);
    else note(await handle(room, request));
    letBotsPlay();
  }
  room.close();
  return messages;
}

const games = await json(process.stdin);
const answers = [];
mock.timers.enable({ apis: ["setTimeout"] });
for (const game of games) answers.push(await replay(game));
console.log(JSON.stringify(answers));
