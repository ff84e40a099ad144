/** The table's settings, and the ways out of a game. */

import { menu } from "../api.js";
import { button, html } from "../dom.js";
import { countdownField, labelled, option, select, toggle } from "../fields.js";
import { guidedButton } from "../guided.js";
import { invitation } from "../invitation.js";
import { prefer, preferences } from "../preferences.js";
import { request, session } from "../session.js";
import { renderCoach } from "../table/coach.js";
import { dealAnew, leaveTable, removePlayer } from "../table/leaving.js";
import { avatar } from "../table/plate.js";
import { capitalised } from "../words.js";
import { inGame, openDialog } from "./dialog.js";
import { openStatistics } from "./statistics.js";

export function openMenu() {
  openDialog({ name: "menu", draw: inGame(tableMenu) });
}

function tableMenu({ code, coached, devices, may, retry, seats, settings }) {
  const body = [
    (devices > 1 || seats.some(({ open }) => open)) && invitation(code),
    seats.some(({ replaceable }) => replaceable) && html("ul.guests", {}, seats.map(removable)),
    html("fieldset.rows", { disabled: !may.settings || session.offline }, tableSettings(settings)),
    !may.settings && html("p.note", {}, "Only the host can change those."),
    coached && coachField(settings.hints),
    toggle("Four-colour suits", preferences.fourColours, (fourColours) => prefer({ fourColours })),
    guidedButton("link"),
  ];
  const actions = [
    button("Statistics", () => openStatistics(session.state.rules)),
    may.deal && button(retry ? "Try again" : "New deal", () => dealAnew(openMenu)),
    button(retry ? "Done" : "Leave", () => leaveTable(openMenu)),
  ];
  return { title: "This table", body, actions };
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

function tableSettings(settings) {
  const paces = menu.paces.map((pace) => option(pace, capitalised(pace), settings.pace));
  const setPace = (pace) => {
    prefer({ pace });
    request("settings", { pace });
  };
  return [
    countdownField(settings.countdown, (countdown) => request("settings", { countdown })),
    labelled("Bots’ pace", select(paces, setPace)),
    toggle("Hints", settings.hints, (hints) => request("settings", { hints })),
  ];
}
