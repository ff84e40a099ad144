/** From what was chosen on the deal screen to a table, in the form in which one is saved. */

import { loadBot, RummyError } from "../rummy/index.js";
import { MENU, STAND_IN } from "./exported.js";
import { TableRules } from "./wording.js";

const [EXPORTED] = MENU.bots;
const READER = "You"; // what the page calls its own player, so nobody's name
const CONTROL = /[\p{Cc}\p{Cs}\u202b\u202e\u2067]/u;

const randomWords = (count) => [...crypto.getRandomValues(new Uint32Array(count))];

export const randomId = () =>
  randomWords(2)
    .map((word) => word.toString(16).padStart(8, "0"))
    .join("");

export function newTable(request, game = newGame()) {
  const rules = new TableRules(request);
  const { countdown = rules.usualCountdown, hints = true, pace = "normal" } = request;
  const opponents = request.others.map(({ player }) => player);
  const seats = seatsOf(nameFrom(request.name ?? ""), opponents);
  const settings = { countdown, hints, pace };
  return { ...rules.choice, seats, settings, version: 1, notices: [], game };
}

export function newGame() {
  const [high, low] = randomWords(2);
  return {
    id: randomId(),
    seed: (high >>> 11) * 2 ** 32 + low, // the 53 bits that JSON keeps
    actions: [],
    resting: false,
    stood_in: [],
    standing_in: false,
    seconds: 0,
  };
}

/** A saved game may seat the bot of an earlier export. This export's takes over. */
export function withPresentBots(saved) {
  if (saved.seats.every(({ bot }) => bot === null || botNamed(bot).name === bot)) return saved;
  const [person, ...others] = saved.seats;
  return {
    ...saved,
    seats: seatsOf(
      person.name,
      others.map(({ bot }) => bot),
    ),
  };
}

/** Those that the table seats, by name. Each fetches only the network that it plays there. */
export async function loadBots(saved) {
  const names = new Set([STAND_IN, ...saved.seats.flatMap(({ bot }) => bot ?? [])]);
  const load = async (name) => [name, await botFor(saved, name)];
  return new Map(await Promise.all([...names].map(load)));
}

/** The exported bot, playing its likeliest move. */
export const loadAdviser = (saved) => botFor(saved, EXPORTED.name, { deterministic: true });

export class UnfetchedError extends RummyError {}

async function botFor(saved, name, options) {
  const setting = { rules: new TableRules(saved).fields, players: saved.seats.length };
  return loadBot(name, { ...setting, ...options }).catch((cause) => {
    const advice = "check your connection, and load the page again";
    throw new UnfetchedError(`${botNamed(name).title} could not be fetched: ${advice}`, { cause });
  });
}

const botNamed = (name) => MENU.bots.find((bot) => bot.name === name) ?? EXPORTED;

function seatsOf(person, opponents) {
  const bots = opponents.map(botNamed);
  const names = toldApart([person, ...bots.map(({ title }) => title)]);
  return names.map((name, seat) => ({ name, bot: bots[seat - 1]?.name ?? null }));
}

function nameFrom(typed) {
  const name = typed.trim().replace(/\s+/g, " ");
  if (CONTROL.test(name)) throw new RummyError("a name may not hold control characters");
  return name || "Player 1";
}

/** The names, with a number after any that is shared. */
function toldApart(names) {
  const used = new Set([...names, READER]);
  return names.map((name) => {
    if (name !== READER && names.indexOf(name) === names.lastIndexOf(name)) return name;
    let number = name === READER ? 2 : 1;
    while (used.has(`${name} ${number}`)) number++;
    used.add(`${name} ${number}`);
    return `${name} ${number}`;
  });
}
