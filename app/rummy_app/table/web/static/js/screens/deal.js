/** The deal screen: the rules, and who sits where. */

import { setAddress } from "../address.js";
import { menu, offers, onMenuChange, openRoom, refreshMenu, rulesNamed } from "../api.js";
import { onChange } from "../changes.js";
import {
  chosenName,
  chosenRules,
  houseRulesFor,
  inPanelWords,
  rulesChoice,
} from "../chosen-rules.js";
import { closeDialog } from "../dialogs/dialog.js";
import { openGames } from "../dialogs/games.js";
import { openHelp } from "../dialogs/help.js";
import { openHouseRules } from "../dialogs/house-rules.js";
import { openStatistics } from "../dialogs/statistics.js";
import { button, byId, html, keepingFocus, redraw, refill } from "../dom.js";
import { countdownField, labelled, option, select, textInput, tiles } from "../fields.js";
import { guidedOffer } from "../guided.js";
import { prefer, preferences } from "../preferences.js";
import { StoredRecord } from "../storage.js";
import { capitalised } from "../words.js";
import { nameField, showJoin } from "./join.js";
import { seatForm, showPanel } from "./panel.js";

const BOT_GROUPS = {
  own: "Your bots",
  difficulty: "By strength",
  points: "Plays for points",
  rule: "Simple players",
};
const PEOPLE = { person: "Person here", friend: "Friend, by link" };
const HELP = { none: "Off", hints: "On", coach: "Coach" };

/** This tab's choices, which last over a reload. */
const stored = new StoredRecord("deal", "sessionStorage");
// The button outlasts each redraw, so that the focus can return to it from its panel.
const houseRules = button("", () => openHouseRules(preset().name));
const summary = html("small", {});
const rulesLine = html("div.chosen-rules", {}, summary, houseRules);
const fields = html("div.fields", {});

onChange(() => isShown() && keepingFocus(fields, drawFields));
onMenuChange(() => isShown() && closeDialog());

const isShown = () => fields.isConnected && !byId("start").hidden;

/** What is on offer, which the choices were made from. A server started otherwise drops them. */
const offer = () => JSON.stringify([menu.usual, menu.bots, menu.rules.map(({ name }) => name)]);

function choice() {
  const record = stored.read();
  if (record?.offer === offer()) return record;
  return {
    rules: menu.usual.rules,
    players: menu.usual.players,
    others: menu.usual.opponents.map((player) => ({ player, name: "" })),
    /** Null until the player sets it, so that it follows the rules. */
    countdown: null,
    hints: true,
  };
}

const choose = (changes) => stored.write({ ...choice(), ...changes, offer: offer() });
const preset = () => rulesNamed(choice().rules);
/** The size that the player chose is kept while a game that cannot have it is looked at. */
const seatCount = () => Math.min(choice().players, Math.max(...preset().players));
const others = () => choice().others.slice(0, seatCount() - 1);
const countdown = () => choice().countdown ?? preset().countdown;

export function showDeal() {
  setAddress("screen", null);
  drawFields();
  const form = seatForm("Deal", () => openRoom(setup()).catch(inPanelWords), fields);
  form.id = "deal";
  showPanel(form, [
    offers("people") && button("Join a friend", showJoinByCode, "link"),
    button("Games", openGames, "link"),
    button("Statistics", showStatistics, "link"),
    button("How to play", showHelp, "link"),
  ]);
  form.before(...guidedOffer());
}

export function showJoinByCode() {
  setAddress("screen", ["join"]);
  showJoin("", showDeal);
}

function drawFields() {
  const rules = chosenRules(preset().name);
  summary.textContent = rules.summary;
  summary.classList.toggle("refused", Boolean(rules.refused));
  const changes = Object.keys(houseRulesFor(preset().name)).length;
  redraw(houseRules, changes, () => [
    "House rules",
    changes > 0 && [" ", html("b.count", {}, changes)],
  ]);

  const names = menu.rules.map(({ name }) => [name, html("strong", {}, capitalised(name))]);
  const sizes = preset().players.map((players) => [players, `${players} players`]);
  refill(
    fields,
    tiles("Rules", names, preset().name, (rules) => choose({ rules })),
    rulesLine,
    tiles("Seats", sizes, seatCount(), (players) => choose({ players })),
    html("div.rows", {}, nameField(), others().map(seatField)),
    html("div.pair", {}, settingFields()),
  );
}

/** The record that the game on the screen would count in. */
async function showStatistics() {
  openStatistics(await chosenName(preset().name));
}

async function showHelp() {
  await refreshMenu();
  openHelp(() => chosenRules(preset().name));
}

function seatField({ player, name }, place) {
  const label = `Seat ${place + 2}`;
  const set = (changes) => {
    const { others } = choice();
    choose({ others: others.with(place, { ...others[place], ...changes }) });
  };
  const nameInput = textInput(name, (name) => set({ name }), {
    "aria-label": `Name for ${label.toLowerCase()}`,
    placeholder: "Name",
    maxlength: menu.max_name_length,
    hidden: player !== "person",
  });
  const players = select(playerOptions(player), (player) => set({ player }), {
    "aria-label": label,
  });
  return labelled(label, [players, nameInput]);
}

function playerOptions(chosen) {
  const group = (label, options) => options.length > 0 && html("optgroup", { label }, options);
  const bots = (kind) =>
    menu.bots.filter((bot) => bot.group === kind).map((bot) => option(bot.name, bot.title, chosen));
  const people = Object.entries(PEOPLE).map(([player, text]) => option(player, text, chosen));
  return [
    Object.entries(BOT_GROUPS).map(([kind, label]) => group(label, bots(kind))),
    offers("people") && group("People", people),
  ];
}

function settingFields() {
  const chosen = choice().hints
    ? preferences.coach && offers("coach")
      ? "coach"
      : "hints"
    : "none";
  const levels = Object.entries(HELP)
    .filter(([level]) => level !== "coach" || offers("coach"))
    .map(([level, text]) => option(level, text, chosen));
  const setHelp = (level) => {
    choose({ hints: level !== "none" });
    if (level !== "none") prefer({ coach: level === "coach" });
  };
  return [
    countdownField(countdown(), (countdown) => choose({ countdown })),
    labelled("Hints", select(levels, setHelp)),
  ];
}

function setup() {
  return {
    name: preferences.name,
    ...rulesChoice(preset().name),
    others: others(),
    countdown: countdown(),
    hints: choice().hints,
    pace: menu.paces.find((pace) => pace === preferences.pace),
  };
}
