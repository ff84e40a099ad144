/** The deal screen: the rules, and who sits where. */

import { menu, onMenuChange, openRoom, refreshMenu, rulesNamed } from "../api.js";
import { closeDialog } from "../dialogs/dialog.js";
import { openGames } from "../dialogs/games.js";
import { openHelp } from "../dialogs/help.js";
import {
  checkRules,
  houseRulesFor,
  inPanelWords,
  openHouseRules,
  rulesChoice,
} from "../dialogs/house-rules.js";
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

/** The size that the player chose is kept while a game that cannot have it is looked at. */
const seatCount = () => Math.min(choice.players, Math.max(...rulesNamed(choice.rules).players));
const others = () => choice.others.slice(0, seatCount() - 1);
const countdown = () => choice.countdown ?? rulesNamed(choice.rules).countdown;

export function showDeal() {
  const summary = html("small", {});
  const houseRules = button("", () => openHouseRules(choice.rules, showRules));
  let latestCheck;
  const showRules = async () => {
    const changes = Object.keys(houseRulesFor(choice.rules)).length;
    fill(houseRules, "House rules", changes > 0 && [" ", html("b.count", {}, changes)]);
    const refused = ({ message }) => ({ summary: message, refused: true });
    latestCheck = changes ? checkRules(choice.rules).catch(refused) : rulesNamed(choice.rules);
    await latestCheck;
    const rules = await latestCheck; // which may by now be a later one
    fill(summary, rules.summary).classList.toggle("refused", Boolean(rules.refused));
    return rules.refused ? rules.summary : null;
  };
  const sizes = html("div", {});
  const seats = html("div.rows", {});
  const settings = html("div.pair", {});
  const choose = (changes) => {
    Object.assign(choice, changes);
    if (!changes.players) fill(sizes, sizeTiles(choose));
    fill(seats, nameField(), others().map(seatField));
    fill(settings, settingFields());
    showRules();
  };
  choose({});

  const rules = menu.rules.map(({ name }) => [name, html("strong", {}, capitalised(name))]);
  const form = seatForm(
    "Deal",
    () => openRoom(setup()).catch(inPanelWords),
    tiles("Rules", rules, choice.rules, (name) => choose({ rules: name })),
    html("div.chosen-rules", {}, summary, houseRules),
    sizes,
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
  checkRules(choice.rules).then(openHelp, (error) => toast(refusal(error.message)));
}

function sizeTiles(choose) {
  const sizes = rulesNamed(choice.rules).players.map((players) => [players, `${players} players`]);
  return tiles("Seats", sizes, seatCount(), (players) => choose({ players }));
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
    ...rulesChoice(choice.rules),
    others: others(),
    countdown: countdown(),
    hints: choice.hints,
    pace: menu.paces.find((pace) => pace === preferences.pace),
  };
}
