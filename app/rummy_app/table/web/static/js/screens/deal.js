/** The deal screen: the rules, and who sits where. */

import { describeRules, menu, onMenuChange, openRoom, refreshMenu, rulesNamed } from "../api.js";
import { closeDialog } from "../dialogs/dialog.js";
import { openGames } from "../dialogs/games.js";
import { openHelp } from "../dialogs/help.js";
import { houseRulesFor, openHouseRules } from "../dialogs/house-rules.js";
import { openStatistics } from "../dialogs/statistics.js";
import { button, byId, fill, html } from "../dom.js";
import { countdownField, labelled, option, select, textInput, tiles } from "../fields.js";
import { prefer, preferences } from "../preferences.js";
import { toast } from "../toast.js";
import { capitalised, refusal } from "../words.js";
import { nameField, showJoin } from "./join.js";
import { seatForm, showPanel } from "./panel.js";

const BOT_GROUPS = {
  own: "Your bots",
  difficulty: "Difficulties",
  points: "Plays for points",
  rule: "Rule bots",
};
const PEOPLE = { person: "Person here", friend: "Friend, by link" };
const HELP = { none: "Off", hints: "On", coach: "Coach" };

const usualChoice = () => ({
  rules: menu.usual.rules,
  players: menu.usual.players,
  others: menu.usual.opponents.map((player) => ({ player, name: "" })),
  /** Null until the player sets it, so that it follows the rules. */
  countdown: null,
  hints: true,
});

let choice = usualChoice();

onMenuChange(() => {
  choice = usualChoice();
  if (!byId("deal") || byId("start").hidden) return;
  closeDialog();
  showDeal();
});

const others = () => choice.others.slice(0, choice.players - 1);
const countdown = () => choice.countdown ?? rulesNamed(choice.rules).countdown;
const rulesChoice = () => ({ rules: choice.rules, house_rules: houseRulesFor(choice.rules) });

export function showDeal() {
  const summary = html("small", {});
  const houseRules = button("", () => openHouseRules(choice.rules, showRules));
  const showRules = () => {
    const changes = Object.keys(houseRulesFor(choice.rules)).length;
    fill(summary, rulesNamed(choice.rules).summary);
    fill(houseRules, "House rules", changes > 0 && [" ", html("b.count", {}, changes)]);
  };
  const seats = html("div.rows", {});
  const settings = html("div.pair", {});
  const choose = (changes) => {
    Object.assign(choice, changes);
    fill(seats, nameField(), others().map(seatField));
    fill(settings, settingFields());
    showRules();
  };
  choose({});

  const rules = menu.rules.map(({ name }) => [name, html("strong", {}, capitalised(name))]);
  const sizes = [2, 3, 4].map((players) => [players, `${players} players`]);
  const form = seatForm(
    "Deal",
    () => openRoom(setup()),
    tiles("Rules", rules, choice.rules, (name) => choose({ rules: name })),
    html("div.chosen-rules", {}, summary, houseRules),
    tiles("Seats", sizes, choice.players, (players) => choose({ players })),
    seats,
    settings,
  );
  form.id = "deal";
  showPanel(form, [
    button("Join a friend", () => showJoin("", showDeal), "link"),
    button("Games", openGames, "link"),
    button("Statistics", () => openStatistics(choice.rules), "link"),
    button("How to play", showHelp, "link"),
  ]);
}

async function showHelp() {
  await refreshMenu();
  describeRules(rulesChoice()).then(openHelp, (error) => toast(refusal(error.message)));
}

function seatField(seat, place) {
  const label = `Seat ${place + 2}`;
  const name = textInput(seat.name, (text) => (seat.name = text), {
    "aria-label": `Name for ${label.toLowerCase()}`,
    placeholder: "Name",
    maxlength: menu.max_name_length,
  });
  const seatPlayer = (player) => {
    seat.player = player;
    name.hidden = player !== "person";
  };
  seatPlayer(seat.player);
  const players = select(playerOptions(seat.player), seatPlayer, { "aria-label": label });
  return labelled(label, [players, name]);
}

function playerOptions(chosen) {
  const group = (label, options) => options.length > 0 && html("optgroup", { label }, options);
  const bots = (kind) =>
    menu.bots.filter((bot) => bot.group === kind).map((bot) => option(bot.name, bot.title, chosen));
  const people = Object.entries(PEOPLE).map(([player, text]) => option(player, text, chosen));
  return [
    Object.entries(BOT_GROUPS).map(([kind, label]) => group(label, bots(kind))),
    group("People", people),
  ];
}

function settingFields() {
  const chosen = choice.hints ? (preferences.coach ? "coach" : "hints") : "none";
  const levels = Object.entries(HELP).map(([level, text]) => option(level, text, chosen));
  const setHelp = (level) => {
    choice.hints = level !== "none";
    if (choice.hints) prefer({ coach: level === "coach" });
  };
  return [
    countdownField(countdown(), (seconds) => (choice.countdown = seconds)),
    labelled("Hints", select(levels, setHelp)),
  ];
}

function setup() {
  return {
    name: preferences.name,
    ...rulesChoice(),
    others: others(),
    countdown: countdown(),
    hints: choice.hints,
    pace: menu.paces.find((pace) => pace === preferences.pace),
  };
}
