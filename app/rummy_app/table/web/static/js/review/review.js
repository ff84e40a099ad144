/** The review: a screen over whatever opened it, which is there again when it closes. */

import { setAddress } from "../address.js";
import { menu, openRetry, reviewGame } from "../api.js";
import { closeDialog, onDialogToggle, openDialogName } from "../dialogs/dialog.js";
import { byId, fill, html, icon, iconButton, setAttributes, showScreen } from "../dom.js";
import { option, select } from "../fields.js";
import { download, keptGame } from "../games.js";
import { preferences } from "../preferences.js";
import { screenChanged } from "../presses.js";
import { on, sitAside } from "../session.js";
import { dealOf } from "../table/order.js";
import { clearToast, toast } from "../toast.js";
import { refusal } from "../words.js";
import { Board } from "./board.js";
import { commentary } from "./commentary.js";
import { failure } from "./failure.js";
import { faultList } from "./faults.js";
import { chanceGraph } from "./graph.js";
import { Walk } from "./walk.js";

const GONE = "that game is not kept in this browser";

const screen = byId("review");
/** What each key does, once there is a review to show. */
let keys = {};
/** Counts requests and closings, so that a late answer is dropped. */
let asked = 0;

addEventListener("keydown", (event) => {
  const { altKey, ctrlKey, metaKey, key, target } = event;
  const action = screen.open && keys[key?.toLowerCase()];
  if (!action || altKey || ctrlKey || metaKey || target.matches("select")) return;
  event.preventDefault();
  action();
});
screen.addEventListener("cancel", (event) => {
  event.preventDefault();
  closeReview();
});
screen.addEventListener("close", () => screen.open || closeReview()); // by the browser itself
// A friend has dealt, and it may be this player's turn.
on("state", ({ game }, before) => {
  if (before?.game && dealOf(before.game) !== (game && dealOf(game))) closeReview();
});
// The dialog opened last is on top, and a round's result may come up while its review is open.
onDialogToggle(() => {
  if (!screen.open || !openDialogName()) return;
  screen.close();
  screen.showModal();
  screen.focus();
});

/**
 * `source` is `{ticket}`, or `{record}` with the `id` of its game or the name of its `file`.
 * It opens at the position `place`, or else at the costliest move.
 */
export async function openReview(source, seat, place) {
  const request = ++asked;
  keys = {};
  fill(screen, header(), html("p.waiting", { role: "status" }, "Reviewing…"));
  clearToast();
  if (!screen.open) screen.showModal();
  screen.focus();
  screenChanged();
  noteAddress(source, seat, place);
  try {
    if (source.record === undefined && !source.ticket) throw new Error(GONE);
    const answer = await reviewGame(gameIn(source), seat);
    if (request === asked) show(source, new Walk(answer), place);
  } catch (error) {
    const again = () => openReview(source, seat, place);
    if (request === asked) fill(screen, header(), failure(source, error, again, closeReview));
  }
}

/** From its address. A kept game's works in any tab, and any other's in the tab that opened it. */
export function reopenReview([id, ...numbers], held) {
  const [seat, place] = numbers.map((text) => (/^\d{1,5}$/.test(text) ? Number(text) : undefined));
  openReview(held ?? { id, record: keptGame(id)?.record }, seat, place);
}

export function closeReview() {
  asked += 1;
  if (screen.open) screenChanged();
  setAddress("review", null);
  screen.close();
}

const gameIn = ({ record, ticket }) => (ticket ? { ticket } : { record });

function noteAddress(source, ...numbers) {
  const game = source.id ?? (source.ticket ? "table" : "file");
  setAddress("review", ["review", game, ...numbers.filter(Number.isInteger)], source);
}

function header(...extras) {
  const back = iconButton("back", "Close the review", closeReview);
  return html("header", {}, back, html("h2", {}, "Review"), extras);
}

function show(source, walk, place) {
  const board = new Board(walk);
  const words = html("section.commentary", { "aria-live": "polite" });
  const tool = (name, label, title, onclick) =>
    html("button.tool", { title, onclick }, icon(name), label);
  const toggleHands = () => {
    setAttributes(tools.hands, { "aria-pressed": board.toggleHands() });
  };
  const tools = {
    hands: tool("look", "Hands", "Show the other hands (H)", toggleHands),
    back: tool("back", "Back", "The move before (←)", () => walk.step(-1)),
    forward: tool("forward", "Next", "The next move (→)", () => walk.step(1)),
    retry: tool("undo", "Retry", "Play the round from here (R)", () => retry(source, walk)),
  };
  setAttributes(tools.hands, { "aria-pressed": false });
  walk.follow(() => {
    fill(words, commentary(walk));
    noteAddress(source, walk.seat, walk.place);
    const idle = { back: walk.place === 0, forward: walk.isAtEnd, retry: !walk.verdict };
    for (const name in idle) setAttributes(tools[name], { "aria-disabled": idle[name] });
  });
  keys = {
    arrowleft: () => walk.step(-1),
    arrowright: () => walk.step(1),
    arrowup: () => walk.stepFault(-1),
    arrowdown: () => walk.stepFault(1),
    home: () => walk.goTo(0),
    end: () => walk.goTo(Infinity),
    h: toggleHands,
    r: () => retry(source, walk),
  };
  const save = source.record && iconButton("download", "Download", () => download(source.record));
  fill(
    screen,
    header(seatChoice(source, walk), save),
    chanceGraph(walk),
    faultList(walk),
    board.element,
    words,
    html("nav", { "aria-label": "Step through" }, Object.values(tools)),
  );
  walk.goTo(place ?? walk.faults[0]?.place ?? 0);
  screen.focus();
}

function seatChoice(source, { players, seat }) {
  const options = players.map(({ name, known }, other) => known && option(other, name, seat));
  const onChoose = (other) => openReview(source, Number(other));
  return select(options, onChoose, { "aria-label": "Whose moves" });
}

async function retry(source, { verdict }) {
  if (!verdict) return toast("Step to one of the reviewed player’s own moves to retry it.");
  const request = ++asked;
  const pace = menu.paces.find((pace) => pace === preferences.pace);
  try {
    const setup = { step: verdict.step, name: preferences.name, pace };
    const ticket = await openRetry(gameIn(source), setup);
    if (request !== asked) return;
    closeReview();
    closeDialog();
    showScreen(null);
    sitAside(ticket);
  } catch (error) {
    toast(refusal(error.message));
  }
}
