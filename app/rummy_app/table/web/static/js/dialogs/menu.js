/** The table's settings, and the ways out of a game. */

import { menu } from "../api.js";
import { button, fill, html } from "../dom.js";
import { countdownField, labelled, option, select, toggle } from "../fields.js";
import { invitation } from "../invitation.js";
import { prefer, preferences } from "../preferences.js";
import { request, session } from "../session.js";
import { renderCoach } from "../table/coach.js";
import { dealAnew, leaveTable, removePlayer } from "../table/leaving.js";
import { avatar } from "../table/plate.js";
import { capitalised } from "../words.js";
import { openDialog, reopenOnChange } from "./dialog.js";
import { openStatistics } from "./statistics.js";

export function openMenu() {
  const { code, devices, may, retry, rules, seats, settings } = session.state;
  const coach = html("div", {}, coachField(settings.hints));
  const onHints = (hints) => fill(coach, coachField(hints));
  const body = [
    (devices > 1 || seats.some(({ open }) => open)) && invitation(code),
    seats.some(({ replaceable }) => replaceable) && html("ul.guests", {}, seats.map(removable)),
    html("fieldset.rows", { disabled: !may.settings }, tableSettings(settings, onHints)),
    !may.settings && html("p.note", {}, "Only the host can change those."),
    session.state.coached && coach,
    toggle("Four-colour suits", preferences.fourColours, (fourColours) => prefer({ fourColours })),
  ];
  const actions = [
    button("Statistics", () => openStatistics(rules)),
    may.deal && button(retry ? "Try again" : "New deal", () => dealAnew(openMenu)),
    button(retry ? "Done" : "Leave", () => leaveTable(openMenu)),
  ];
  openDialog({ name: "menu", title: "This table", body, actions });
  reopenOnChange(offers, openMenu);
}

/** Whoever changes the settings sees them change already, and would lose their place. */
function offers({ may, seats, settings }) {
  const people = seats.map(({ name, open, away, replaceable }) => [name, open, away, replaceable]);
  return [may.deal, may.settings || settings, people];
}

/** The coach is each player's own choice, but is silent at a table with no hints. */
function coachField(hints) {
  const text = ["Coach ", html("small", {}, hints ? "remarks on bad moves" : "needs hints")];
  const setCoach = (coach) => {
    prefer({ coach });
    renderCoach(session.state);
  };
  return html("fieldset", { disabled: !hints }, toggle(text, preferences.coach && hints, setCoach));
}

function removable({ name, away, replaceable }, seat) {
  if (!replaceable) return null;
  const remove = button("Remove…", () => removePlayer(seat, openMenu), "link");
  remove.setAttribute("aria-label", `Remove ${name}`);
  const who = [html("span.name", {}, name), html("small", {}, away && "away")];
  return html("li", {}, avatar(seat, false), who, remove);
}

function tableSettings(settings, onHints) {
  const paces = menu.paces.map((pace) => option(pace, capitalised(pace), settings.pace));
  const setPace = (pace) => {
    prefer({ pace });
    request("settings", { pace });
  };
  const setHints = (hints) => {
    request("settings", { hints });
    onHints(hints);
  };
  return [
    countdownField(settings.countdown, (countdown) => request("settings", { countdown })),
    labelled("Bots’ pace", select(paces, setPace)),
    toggle("Hints", settings.hints, setHints),
  ];
}
