/** The review: a screen over whatever opened it, which is there again when it closes. */

import { menu, openRetry, reviewGame } from "../api.js";
import { closeDialog } from "../dialogs/dialog.js";
import { byId, fill, html, icon, iconButton, setAttributes, showScreen } from "../dom.js";
import { option, select } from "../fields.js";
import { download } from "../games.js";
import { preferences } from "../preferences.js";
import { screenChanged } from "../presses.js";
import { on, sitAside } from "../session.js";
import { dealOf } from "../table/order.js";
import { clearToast, toast } from "../toast.js";
import { refusal } from "../words.js";
import { Board } from "./board.js";
import { commentary } from "./commentary.js";
import { faultList } from "./faults.js";
import { chanceGraph } from "./graph.js";
import { Walk } from "./walk.js";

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
// A friend has dealt, and it may be this player's turn.
on("state", ({ game }, before) => {
  if (before?.game && dealOf(before.game) !== (game && dealOf(game))) closeReview();
});
on("closed", closeReview);

/** `source` is `{record}` or `{ticket}`. */
export async function openReview(source, seat) {
  const request = ++asked;
  keys = {};
  fill(screen, header(), html("p.waiting", { role: "status" }, "Reviewing…"));
  clearToast();
  if (!screen.open) screen.showModal();
  screen.focus();
  screenChanged();
  try {
    const answer = await reviewGame(source, seat);
    if (request === asked) show(source, new Walk(answer));
  } catch (error) {
    if (request !== asked) return;
    closeReview();
    toast(refusal(error.message));
  }
}

function closeReview() {
  asked += 1;
  if (screen.open) screenChanged();
  screen.close();
}

function header(...extras) {
  const back = iconButton("back", "Close the review", closeReview);
  return html("header", {}, back, html("h2", {}, "Review"), extras);
}

function show(source, walk) {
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
  walk.goTo(walk.faults[0]?.place ?? 0);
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
    const ticket = await openRetry(source, { step: verdict.step, name: preferences.name, pace });
    if (request !== asked) return;
    closeReview();
    closeDialog();
    showScreen(null);
    sitAside(ticket);
  } catch (error) {
    toast(refusal(error.message));
  }
}
